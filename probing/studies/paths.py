"""Models as a study takes them, and paths with `{language}` in them. Light to import."""

import os
from collections.abc import Mapping
from glob import escape, iglob
from pathlib import Path
from typing import Any, NamedTuple

from probing_data.errors import InputError

LANGUAGE = "{language}"


class NamedModel(NamedTuple):
    name: str  # empty where the model's own will do
    model: Any


def in_language(given: Any, code: str) -> Any:
    """A path or name with the `code` in place of `{language}`. An object stays as it is."""
    return os.fspath(given).replace(LANGUAGE, code) if varies_by_language(given) else given


def varies_by_language(given: Any) -> bool:
    return isinstance(given, str | os.PathLike) and LANGUAGE in os.fspath(given)


def is_here(path: str | os.PathLike[str]) -> bool:
    """Whether it is a file or folder, for some language if it has `{language}`."""
    pattern = escape(os.path.expanduser(path)).replace(LANGUAGE, "*")  # noqa: PTH111
    return "\0" not in pattern and any(iglob(pattern))  # noqa: PTH207


def parse_models(given: Any, folder: Path = Path()) -> tuple[NamedModel, ...]:
    """A path that is there in `folder` is taken whole, even if it holds a comma or an `=`."""
    if isinstance(given, Mapping):
        if not all(isinstance(name, str) for name in given):
            raise InputError("The name of a model must be text.")
        return tuple(NamedModel(" ".join(name.split()), model) for name, model in given.items())

    def exists(text: str) -> bool:
        return is_here(text if text.startswith("~") else folder / text)

    def named(text: str) -> NamedModel:
        name, equals, model = text.partition("=")
        if exists(text) or not equals:
            return NamedModel("", text)
        return NamedModel(" ".join(name.split()), model.strip())

    models: list[NamedModel] = []
    for each in given if isinstance(given, list | tuple) else [given]:
        if isinstance(each, Mapping) and all(isinstance(it, str) for it in each.values()):
            models += parse_models(each)
        elif not isinstance(each, str):
            models.append(each if isinstance(each, NamedModel) else NamedModel("", each))
        elif exists((whole := named(each)).model) and "," not in whole.name:
            models.append(whole)
        else:
            models += [named(part.strip()) for part in each.split(",") if part.strip()]
    return tuple(models)
