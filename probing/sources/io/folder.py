"""Folders on disk. They may hold links, as Hugging Face's cache does."""

import re
from pathlib import Path

from probing.sources.io.files import File, is_litter, reading
from probing_data.errors import InputError

MAX_DEPTH = 6
MAX_ENTRIES = 1_000
PAPERWORK = re.compile(r"readme|licen[cs]e|notice|citation", re.IGNORECASE)


def unwrapped(folder: Path, name: str) -> Path:
    """The folder itself, or the one that it only wraps."""
    for _ in range(MAX_DEPTH):
        entries = [path for path in _entries(folder, name) if not PAPERWORK.match(path.name)]
        if len(entries) != 1 or not entries[0].is_dir():
            break
        folder = entries[0]
    return folder


def files_below(folder: Path, name: str) -> dict[str, File]:
    """The files by their paths from `folder`."""
    files, level, seen = {}, [folder], 0
    visited: set[Path] = set()  # links may lead in a circle
    for _ in range(MAX_DEPTH):
        visited |= {parent.resolve() for parent in level}
        entries = [entry for parent in level for entry in _entries(parent, name)]
        if (seen := seen + len(entries)) > MAX_ENTRIES:
            raise InputError(
                f"{name} holds more than {MAX_ENTRIES:,} files, too many to look through. "
                "Give the model's own file or folder."
            )
        for entry in filter(Path.is_file, entries):
            path = entry.relative_to(folder).as_posix()
            files[path] = File(entry, f"{name}/{path.removesuffix(entry.name)}")
        level = [entry for entry in entries if entry.is_dir() and entry.resolve() not in visited]
    return files


def _entries(folder: Path, name: str) -> list[Path]:
    with reading(name):
        return sorted(path for path in folder.iterdir() if not is_litter(path.name))
