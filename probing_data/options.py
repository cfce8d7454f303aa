"""Declaring an option once, for the library, the command, the API and the repeat command."""

import os
import reprlib
from collections.abc import Callable, Iterable
from dataclasses import MISSING, dataclass, field, fields
from numbers import Integral
from typing import Any, Literal, Self, get_args, get_origin

from probing_data.errors import InputError

REQUIRED = MISSING  # in place of a default


@dataclass(frozen=True)
class Declaration:
    help: str
    metavar: str | None = None
    flag: str | None = None  # where it is not the field's name
    repeated: bool = False  # a list with one flag for each value, since a value may hold commas
    local: bool = False  # it names a file or a device of this machine, so no server is told it
    parse: Callable[[Any], Any] | None = None  # from what a user may give to the field's value


@dataclass(frozen=True)
class DeclaredOption:
    name: str
    type: Any
    default: Any
    declared: Declaration

    @property
    def flag(self) -> str:
        return self.declared.flag or f"--{self.name.replace('_', '-')}"

    @property
    def is_list(self) -> bool:
        return get_origin(self.type) is tuple


def option(default: Any, help: str, **details: Any) -> Any:
    """A field of an `OptionSet`. The `details` are those of a `Declaration`."""
    return field(default=default, metadata={"option": Declaration(help, **details)})


@dataclass(frozen=True)
class OptionSet:
    """A value whose fields are options. It takes what users type, and checks it."""

    def __post_init__(self) -> None:
        for each in self.options():
            value = getattr(self, each.name)
            if each.declared.parse:
                value = each.declared.parse(value)
            elif each.is_list:
                value = several(value) if each.declared.repeated else tuple(names_in(value))
            elif get_origin(each.type) is Literal:
                check_choice(each.name.replace("_", " "), value, each.type)
            object.__setattr__(self, each.name, value)

    @classmethod
    def options(cls, *names: str) -> list[DeclaredOption]:
        """Those that are named, or else all."""
        return [
            DeclaredOption(each.name, each.type, each.default, each.metadata["option"])
            for each in fields(cls)
            if each.metadata and (each.name in names or not names)
        ]

    @classmethod
    def like(cls, name: str) -> Any:
        """A field for another set, declared as this one's."""
        (each,) = cls.options(name)
        return field(default=each.default, metadata={"option": each.declared})

    @classmethod
    def from_options(cls, other: object, **changes: Any) -> Self:
        """With the values that `other` has for these options, but for the `changes`."""
        return cls(**{each.name: getattr(other, each.name) for each in cls.options()} | changes)

    def changed(self) -> dict[DeclaredOption, Any]:
        """The options that are not at their default."""
        values = {each: getattr(self, each.name) for each in self.options()}
        return {each: value for each, value in values.items() if value != each.default}

    def to_dict(self) -> dict[str, Any]:
        """Fit for JSON, if its models and files are paths or names."""

        def plain(value: Any) -> Any:
            if isinstance(value, tuple):
                return list(map(plain, value))
            return os.fspath(value) if isinstance(value, os.PathLike) else value

        return {name: plain(value) for name, value in vars(self).items()}

    def for_a_server(self) -> dict[str, Any]:
        """The options that were set, less those that name files or devices here."""
        return {
            each.name: value for each, value in self.changed().items() if not each.declared.local
        }


def several(values: Any) -> tuple[Any, ...]:
    """One name, number or path counts as a list of one."""
    return (values,) if isinstance(values, str | int | os.PathLike) else tuple(values or ())


def names_in(typed: str | Iterable[str] | None) -> list[str]:
    """The distinct names of a list, or of text with commas between them."""
    given = typed.split(",") if isinstance(typed, str) else () if typed is None else typed
    parts = list(given) if isinstance(given, Iterable) else [given]
    if wrong := [part for part in parts if not isinstance(part, str)]:
        raise InputError(f"A name must be text, and {reprlib.repr(wrong[0])} is not.")
    return list(dict.fromkeys(name for part in parts if (name := part.strip())))


def as_seed(seed: Any) -> int:
    if not isinstance(seed, Integral):
        raise InputError(f"The seed is {seed!r}, but it must be a whole number.")
    if int(seed) < 0:
        raise InputError(f"The seed is {seed}, but it must be 0 or more.")
    return int(seed)  # JSON takes no NumPy integer


def check_choice(what: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        allowed = ", ".join(get_args(choices))
        raise InputError(f"Unknown {what} '{value}'. Choose one of: {allowed}.")
