"""The command that repeats a run. It is shared, so it names no more folders than it must."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from probing.file_names import local_path, relative_names
from probing.schema import RunRecord
from probing.spec import RunSpec
from probing_data.example import EXAMPLE_VECTORS
from probing_data.options import OptionSet

EXAMPLE = '"$(linspector example --path)"'  # it is in the package, and not in the user's folder


@dataclass(frozen=True)
class FileName:
    """A file as its owner calls it, where we have only a copy."""

    name: str


def repeat_command(spec: RunSpec, record: RunRecord) -> str:
    """`record` is what `spec` gave, and says what "auto" and the language's name stood for."""
    precision: Any = record.precision if record.model.pooling else spec.precision
    spec = replace(spec, language=record.language, precision=precision, device="auto", cache=True)
    return command_line("probe", [spec.model], spec)


def command_line(subcommand: str, arguments: Sequence[Any], spec: OptionSet) -> str:
    """The `spec` must have no device, which is local but no file."""
    changed = spec.changed()
    files = [each for option, value in changed.items() if option.declared.local for each in value]
    names = names_of([*arguments, *files])
    words = [f"linspector {subcommand}", *(argument(each, names) for each in arguments)]
    for option, value in changed.items():
        if option.declared.local:
            words += [f"{option.flag} {argument(each, names)}" for each in value]
        elif option.type is bool:
            words.append(option.flag)
        elif value != "":
            values = (
                value
                if option.declared.repeated
                else [",".join(value) if option.is_list else value]
            )
            words += [f"{option.flag} {shlex.quote(str(each))}" for each in values]
    return " ".join(words)


def names_of(inputs: Iterable[Any]) -> dict[Path, str]:
    """What the command calls those of `inputs` that are files or folders."""
    paths = {path for path in map(local_path, inputs) if path and path != EXAMPLE_VECTORS}
    return relative_names(paths)


def argument(given: Any, names: Mapping[Path, str]) -> str:
    if path := local_path(given):
        if path == EXAMPLE_VECTORS:
            return EXAMPLE
        name = names[path]
    else:  # a Hub name, a revision or an object
        name = given if isinstance(given, str) else str(getattr(given, "name", "MODEL"))
    return shlex.quote(f"./{name}" if name.startswith(("-", "~")) else name)
