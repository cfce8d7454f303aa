"""An option that takes one value is refused if it is given two. Typer would keep the last."""

from copy import copy
from typing import Any

from typer import Typer
from typer.core import TyperCommand, TyperOption

from probing_data.errors import InputError


def refuse_repeats(app: Typer) -> None:
    """Refuse repeated options in every command of `app`, and of the groups in it."""
    for command in app.registered_commands:
        command.cls = _Command
    for group in app.registered_groups:
        assert group.typer_instance
        refuse_repeats(group.typer_instance)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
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
