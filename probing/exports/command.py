"""The command that repeats a run. It names files without their folders, because it is shared."""

import os
import shlex
from collections.abc import Iterable
from typing import Any

DEFAULTS = {"suite": "published", "protocol": "converged", "pooling": "mean", "precision": "auto"}


def probe_command(
    model: Any, checkpoints: Iterable[Any], task_dirs: Iterable[Any], **options: object
) -> str:
    words = ["linspector", "probe", _name(model)]
    for option, value in options.items():
        if value and value != DEFAULTS.get(option):
            words += [f"--{option}", str(value)]
    return (
        shlex.join(words)
        + repeated("--checkpoint", checkpoints)
        + repeated("--task-dir", task_dirs)
    )


def repeated(option: str, values: Iterable[Any]) -> str:
    return "".join(f" {option} {shlex.quote(_name(value))}" for value in values)


def _name(given: Any) -> str:
    if not isinstance(given, str | os.PathLike):
        return str(getattr(given, "name", "MODEL"))
    # Unlike pathlib, os.path takes any text as a path. One that is not there is a Hub name.
    path = os.path.abspath(os.path.expanduser(given))  # noqa: PTH100, PTH111
    name = os.path.basename(path) if os.path.exists(path) else str(given)  # noqa: PTH110, PTH119
    return f"./{name}" if name.startswith(("-", "~")) else name
