"""The arguments and options that several subcommands share. Most are declared in the engine."""

import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Annotated, Any, Literal, TypeAlias, get_origin

from typer import Argument, Option

from probing_data.options import REQUIRED, DeclaredOption

Command: TypeAlias = Callable[..., None]

Model = Annotated[
    str, Argument(metavar="MODEL", help="A file, a folder or a Hub name.", show_default=False)
]
Json = Annotated[
    str | None, Option("--json", metavar="FILE|-", help="Write JSON to FILE, or to stdout for -.")
]
SHORT_FLAGS = {"language": ["-l"], "languages": ["-l"]}


def with_options(parameter: str, *options: DeclaredOption) -> Callable[[Command], Command]:
    """Give a command the `options`, whose values it gets as a dict in its `parameter`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**given: Any) -> None:
            values = {
                each.name: _value(each, given.pop(each.name))
                for each in options
                if each.name in given
            }
            command(**given, **{parameter: values})

        return in_place_of(parameter, map(_parameter, options), gathering)

    return decorate


def in_place_of(name: str, parameters: Iterable[inspect.Parameter], command: Command) -> Command:
    """Replace the parameter `name` with `parameters` in the signature of `command`.

    Typer reads a command's options from its signature.
    """
    shown: list[inspect.Parameter] = []
    for each in inspect.signature(command).parameters.values():
        shown += parameters if each.name == name else [each]
    keywords = [
        each if each.kind is each.VAR_KEYWORD else each.replace(kind=each.KEYWORD_ONLY)
        for each in shown
    ]
    command.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    return command


def _parameter(option: DeclaredOption) -> inspect.Parameter:
    typed: Any = str if option.default is REQUIRED else str | None
    default, declared = option.default, option.declared
    if option.is_list:
        typed, default = list[str] | None, None
    elif option.type in (bool, int, float) or get_origin(option.type) is Literal:
        typed = option.type
    flags = option.flag, *SHORT_FLAGS.get(option.name, ())
    text = f"{declared.help} Repeatable." if declared.repeated else declared.help
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if default is REQUIRED else default,
        annotation=Annotated[typed, Option(*flags, metavar=declared.metavar, help=text)],
    )


def _value(option: DeclaredOption, given: Any) -> Any:
    return joined(given) if option.is_list and not option.declared.repeated else given


def joined(values: list[str] | None) -> str:
    """Join the `values` of a list option, which may be repeated or given once with commas."""
    return ",".join(values or ())
