"""Opening a model. Its content decides its format, never its name.

A format is one module, and one line in a table below. The first module that returns a source
wins. Each is imported when its turn comes, and imports heavy libraries only for its own models.
"""

import os
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any

from probing.options import Options
from probing.sources.base import Source
from probing.sources.files import File
from probing.sources.unreadable import refusal
from probing_data.errors import InputError

# open_file(file: File, options) -> Source | None
FILE_FORMATS: tuple[str, ...] = ("text_vectors",)
# open_folder(folder: Path, name: str, options) -> Source | None
FOLDER_FORMATS: tuple[str, ...] = ()
# open_name(name: str, options) -> Source | None, for text that is no path on this machine
NAME_FORMATS: tuple[str, ...] = ()
# open_object(model: Any, options) -> Source | None
OBJECT_FORMATS: tuple[str, ...] = ("in_memory", "function")


def open_source(model: Any, options: Options, cleanup: ExitStack) -> Source:
    """The source for a path, a name or an object. What it unpacks lasts as long as `cleanup`."""
    if isinstance(model, Source):
        return model
    if isinstance(model, str | os.PathLike):
        return _open_path(model, options)
    if source := _first(OBJECT_FORMATS, "open_object", model, options):
        return source
    raise InputError(
        f"Cannot probe a {type(model).__name__}. Give a path, a mapping from word to vector, "
        "gensim's KeyedVectors, or a function from word to vector."
    )


def _open_path(model: str | os.PathLike[str], options: Options) -> Source:
    path = Path(model).expanduser()
    if path.is_dir():
        if source := _first(FOLDER_FORMATS, "open_folder", path, path.resolve().name, options):
            return source
        raise InputError(f"The folder {path.name} holds no model that Linspector reads.")
    if path.exists():
        file = File(path)
        if source := _first(FILE_FORMATS, "open_file", file, options):
            return source
        raise refusal(file)
    if isinstance(model, str) and (source := _first(NAME_FORMATS, "open_name", model, options)):
        return source
    raise InputError(f"There is no file or folder {model}. Check the path.")


def _first(modules: tuple[str, ...], opener: str, *arguments: Any) -> Source | None:
    for module in modules:
        source: Source | None = getattr(import_module(f"{__name__}.{module}"), opener)(*arguments)
        if source:
            return source
    return None
