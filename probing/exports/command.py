"""The command that repeats a run. It is shared, so it names no more folders than it must."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from probing.file_names import local_path, relative_names
from probing.report import Report
from probing_data.example import EXAMPLE_VECTORS

DEFAULTS = {"suite": "published", "protocol": "converged", "pooling": "mean", "precision": "auto"}
EXAMPLE = '"$(linspector example --path)"'  # it is in the package, and not in the user's folder


@dataclass(frozen=True)
class FileName:
    """A file as its owner calls it, where we have only a copy."""

    name: str


def with_command(
    report: Report,
    model: Any,
    *,
    checkpoints: Iterable[Any],
    task_dirs: Iterable[Any],
    suite: str,
    tasks: Iterable[str],
    layers: Iterable[str],
    analyses: Iterable[str],
    member: str | None,
    pooling: str,
    precision: str,
) -> Report:
    """The arguments are those that the report was asked for with."""
    options = {
        "language": report.language,
        "suite": suite,
        "tasks": ",".join(tasks),
        "layers": ",".join(layers),
        "protocol": report.protocol,
        "analyses": ",".join(analyses),
        "seed": report.seed,
        "member": member,
        "pooling": pooling,
        "precision": report.precision if report.model.pooling else precision,  # not "auto"
    }
    checkpoints, task_dirs = list(checkpoints), list(task_dirs)
    names = names_of([model, *checkpoints, *task_dirs])
    words = ["linspector probe", argument(model, names)]
    for option, value in options.items():
        if value and value != DEFAULTS.get(option):
            words.append(f"--{option} {shlex.quote(str(value))}")
    words += [f"--checkpoint {argument(each, names)}" for each in checkpoints]
    words += [f"--task-dir {argument(each, names)}" for each in task_dirs]
    return replace(report, command=" ".join(words))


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
