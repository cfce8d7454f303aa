"""What a study calls its models."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

from probing.file_names import short_names
from probing.studies.checks.problems import Problems
from probing.studies.paths import LANGUAGE, NamedModel, is_here


def by_name(models: tuple[NamedModel, ...], problems: Problems) -> dict[str, Any]:
    if not models:
        problems.append("Give the study's models, each as --model MODEL or --model NAME=MODEL.")
    paths = {_path(model) for name, model in models if not name}
    short = short_names([path for path in paths if path])

    def own_name(model: Any) -> str:
        if not (path := _path(model)):
            return model if isinstance(model, str) else ""
        says_nothing = short[path].partition(".")[0] == LANGUAGE
        return f"{path.parent.name}/{path.name}" if says_nothing else short[path]

    named = [(name or own_name(model), model) for name, model in models]
    for name, times in Counter(name for name, _ in named).items():
        if not name:
            problems.append("A model in memory needs a name. Give a dict from name to model.")
        elif times > 1:
            problems.append(f"{times} models are called {name}. Name each, as NAME=MODEL.")
    return dict(named)


def _path(model: Any) -> Path | None:
    """A result names no more folders than it must."""
    if isinstance(model, os.PathLike) or (isinstance(model, str) and is_here(model)):
        return Path(os.path.abspath(os.path.expanduser(model)))  # noqa: PTH100, PTH111
    return None
