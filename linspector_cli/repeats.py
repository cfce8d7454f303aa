"""Options that are given several values.

One that takes a single value is refused, where Typer would keep the last. A command may let its
list options take values side by side, as in `--language de fr`.
"""

from collections.abc import Callable, Collection
from copy import copy
from typing import Any, TypeVar

from typer import Typer
from typer.core import TyperCommand, TyperOption

from probing_data.errors import InputError

Function = TypeVar("Function", bound=Callable[..., None])


def takes_several(*flags: str, but: str) -> Callable[[Function], Function]:
    """The words after one of `flags` are all its values, up to one that ends with `but`."""

    def decorate(command: Function) -> Function:
        vars(command)["several"] = flags, but
        return command

    return decorate


def _with_flags_repeated(args: list[str], flags: Collection[str], but: str) -> list[str]:
    repeated: list[str] = []
    flag, has_value = None, False
    for word in args:
        if word.startswith("-"):
            name, equals, _ = word.partition("=")
            flag, has_value = name if name in flags else None, bool(equals)
        elif has_value and word.lower().endswith(but):
            flag = None
        elif flag:
            repeated += [flag] if has_value else []
            has_value = True
        repeated.append(word)
    return repeated


def refuse_repeats(app: Typer) -> None:
    """Refuse repeated options in every command of `app`, and of the groups in it."""
    for command in app.registered_commands:
        command.cls = _Command
    for group in app.registered_groups:
        assert group.typer_instance
        refuse_repeats(group.typer_instance)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if several := getattr(self.callback, "several", None):
            args = _with_flags_repeated(args, *several)
        # The same parser, on a copy of the command whose options collect all their values.
        collecting = copy(self)
        collecting.params = [copy(parameter) for parameter in self.params]
        single = [
            option
            for option in collecting.params
            if isinstance(option, TyperOption) and not option.multiple and not option.is_flag
        ]
        for option in single:
            option.multiple = True
        given, _, _ = collecting.make_parser(ctx).parse_args(list(args))
        for option in single:
            values = given.get(option.name or "")
            if isinstance(values, list) and len(set(values)) > 1:
                listed = " and ".join(f"'{value}'" for value in dict.fromkeys(values))
                raise InputError(
                    f"{max(option.opts, key=len)} takes one value, and was given {listed}. "
                    "Keep one, or run the command once for each."
                )
        return super().parse_args(ctx, args)
