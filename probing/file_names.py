"""What a result calls the user's files. It is shared, so it shows only the folders that matter."""

import os
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from probing.sources.io.training_run import names_a_step


def local_path(given: Any) -> Path | None:
    """The absolute path, if `given` is a file or folder here, or lies in an archive here."""
    if not isinstance(given, str | os.PathLike):
        return None
    # Unlike pathlib, os.path takes any text, however long or odd, as a path that is not there.
    path = Path(os.path.abspath(os.path.expanduser(given)))  # noqa: PTH100, PTH111
    return path if os.path.exists(path) or any(map(os.path.isfile, path.parents)) else None  # noqa: PTH110


def short_names(paths: Collection[Path]) -> dict[Path, str]:
    """The last part of each path, and as many folders before it as tell it from the others."""
    names = {}
    for path in paths:
        twins = [other for other in paths if other != path and other.name == path.name]
        start = len(path.parts) - (2 if _is_named_by_its_folder(path) else 1)
        if twins:
            shared = len(Path(os.path.commonpath([path, *twins])).parts)
            while start > shared and any(_ends_alike(path, twin, start) for twin in twins):
                start -= 1
        names[path] = "/".join(path.parts[start:])
    return names


def relative_names(paths: Collection[Path]) -> dict[Path, str]:
    """Names that lead to the paths from one folder: bare ones, unless those would not do."""
    paths = set(paths)
    times = Counter(path.name for path in paths)
    tops = [path.parent.parent for path in paths if _is_named_by_its_folder(path)]
    tops += [path.parent for path in paths if times[path.name] > 1]
    tops += [outer.parent for path in paths for outer in path.parents if outer in paths]
    names = short_names(paths)
    root = Path(os.path.commonpath(tops)) if tops else None
    if root is None or root == root.parent or root in Path.home().parents:
        return names  # files so far apart would give away their whole paths
    below = [path for path in paths if root in path.parents]
    return names | {path: path.relative_to(root).as_posix() for path in below}


def _is_named_by_its_folder(path: Path) -> bool:
    """As `checkpoint-500/model.safetensors` is."""
    return names_a_step(path.parent.name) and not names_a_step(path.name)


def _ends_alike(path: Path, other: Path, start: int) -> bool:
    end = path.parts[start:]
    return other.parts[-len(end) :] == end
