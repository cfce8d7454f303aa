"""The command that repeats a run. It names files without their folders, because it is shared."""

import os
import shlex
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from probing.report import Report
from probing_data.example import EXAMPLE_VECTORS

DEFAULTS = {"suite": "published", "protocol": "converged", "pooling": "mean", "precision": "auto"}
EXAMPLE = '"$(linspector example --path)"'  # it is in the package, and not in the user's folder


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
    words = ["linspector probe", _argument(model)]
    for option, value in options.items():
        if value and value != DEFAULTS.get(option):
            words.append(f"--{option} {shlex.quote(str(value))}")
    words += [f"--checkpoint {_argument(each)}" for each in checkpoints]
    words += [f"--task-dir {_argument(each)}" for each in task_dirs]
    return replace(report, command=" ".join(words))


def _argument(given: Any) -> str:
    if not isinstance(given, str | os.PathLike):
        return shlex.quote(str(getattr(given, "name", "MODEL")))
    # Unlike pathlib, os.path takes any text as a path. One that is not there is a Hub name.
    path = os.path.abspath(os.path.expanduser(given))  # noqa: PTH100, PTH111
    if path == str(EXAMPLE_VECTORS):
        return EXAMPLE
    name = os.path.basename(path) if os.path.exists(path) else str(given)  # noqa: PTH110, PTH119
    return shlex.quote(f"./{name}" if name.startswith(("-", "~")) else name)
