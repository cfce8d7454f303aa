"""Opening a model. Its content decides its format, never its name."""

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probing.sources.base import Source
from probing.sources.formats import FILE_FORMATS, NAME_FORMATS, OBJECT_FORMATS, first_source
from probing.sources.io.archive import is_archive
from probing.sources.io.choice import SeveralModelsError
from probing.sources.io.files import HEAD_BYTES, CutShortError, File
from probing.sources.provenance import Provenance, watch_files, watching
from probing.sources.search import Search
from probing.sources.unreadable import MissingPartError, refusal
from probing.spec import Options
from probing_data.errors import InputError, not_found

__all__ = ["LooseFiles", "SeveralModelsError", "check_start", "open_source"]


@dataclass(frozen=True)
class LooseFiles:
    """Files in a folder that is not the user's own, so the one that is chosen names the model."""

    folder: Path


def open_source(model: Any, options: Options, cleanup: ExitStack) -> Source:
    """The source for a path, a name or an object. What it unpacks lasts as long as `cleanup`."""
    if isinstance(model, Source):
        return model
    if isinstance(model, LooseFiles | str | os.PathLike):
        with watching() as watched:
            opened = _open_path(model, options, cleanup)
        opened.provenance = Provenance.of(watched, options)
        return opened
    if source := first_source(OBJECT_FORMATS, "open_object", model, options):
        return source
    raise InputError(
        f"Cannot probe a {type(model).__name__}. Give a path, a mapping from word to vector, "
        "gensim's KeyedVectors, a transformers model with its tokenizer, or a function from word "
        "to vector."
    )


def check_start(path: Path, *, size: int) -> None:
    """Refuse a model of `size` bytes by its first mebibyte or more, if that already settles it."""
    file = File(path)
    file.neighbours = tuple
    excused: list[type[InputError]] = [MissingPartError]
    if file.size < size:
        excused.append(CutShortError)
        file.head = _readable_start(file)
    with suppress(*excused):
        if not is_archive(file) and not first_source(FILE_FORMATS, "open_file", file, Options()):
            raise refusal(file)


def _readable_start(file: File) -> bytes:
    """The head of an unfinished file, whose compressed stream breaks off somewhere."""
    start = b""
    with suppress(CutShortError), file.open() as content:
        while len(start) < HEAD_BYTES and (piece := content.read(HEAD_BYTES // 64)):
            start += piece
    return start


def _open_existing(path: Path, search: Search) -> Source:
    watch_files(path)
    is_folder = path.is_dir()
    source = (
        search.in_folder(path, path.resolve().name) if is_folder else search.in_file(File(path))
    )
    source.opened_from = Path(os.path.abspath(path))  # noqa: PTH100 (links keep their names)
    return source


def _open_path(
    model: LooseFiles | str | os.PathLike[str], options: Options, cleanup: ExitStack
) -> Source:
    if isinstance(model, LooseFiles):
        chosen = _open_existing(model.folder, Search(options, cleanup))
        chosen.name = chosen.name.removeprefix(f"{model.folder.name}/")
        return chosen
    # Unlike pathlib, os.path takes any text, however long or odd, as a path that is not there.
    path = os.path.expanduser(model)  # noqa: PTH111
    if os.path.isdir(path) or os.path.isfile(path):  # noqa: PTH112, PTH113
        return _open_existing(Path(path), Search(options, cleanup))
    if os.path.exists(path):  # noqa: PTH110
        raise InputError(f"{Path(path).name} is a pipe or a device. Save the model as a file.")
    if isinstance(model, str) and (
        source := first_source(NAME_FORMATS, "open_name", model, options)
    ):
        return source
    raise InputError(not_found(model))
