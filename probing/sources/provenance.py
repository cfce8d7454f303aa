"""What a model was opened from, so that stored work is used only while that stays the same.

Whoever opens a file, lists a folder or asks the Hub for a model says so with `watch`. A file's
state is its inode, size and two times: no program can set the second, the ctime, back.
"""

import os
import stat
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from probing.hub_policy import is_visitor
from probing.spec import Options
from probing.store import key_of

MAX_FILES = 5_000
MAX_DEPTH = 16
COARSE_SECONDS = 2  # the step of FAT's clock


@dataclass(frozen=True)
class Watched(ABC):
    state: str | None  # None if it cannot be told

    @abstractmethod
    def is_unchanged(self) -> bool:
        """Whether what was opened is as it was. Quick."""

    def is_current(self) -> bool:
        """Whether opening it again would give the same. This may ask a server."""
        return self.is_unchanged()


@dataclass(frozen=True)
class WatchedFiles(Watched):
    path: str
    depth: int

    def is_unchanged(self) -> bool:
        return self.state == _state_of(Path(self.path), self.depth)


@dataclass(frozen=True)
class Provenance:
    watched: tuple[Watched, ...]
    options: Options
    steps: tuple[str, ...] = ()  # from the model to one of its checkpoints

    @classmethod
    def of(cls, watched: list[Watched], options: Options) -> "Provenance":
        own = {each.name: getattr(options, each.name) for each in fields(Options)}
        return cls(tuple(dict.fromkeys(watched)), Options(**own))

    def then(self, step: str, *watched: Watched) -> "Provenance":
        return Provenance((*self.watched, *watched), self.options, (*self.steps, step))

    def key(self, **overruled: Any) -> str | None:
        """None if a file has changed since it was opened. It names no folder."""
        if not all(each.is_unchanged() for each in self.watched):
            return None
        states = (each.state for each in self.watched)
        return key_of(replace(self.options, **overruled), self.steps, *states)


_watched: ContextVar[tuple[list[Watched], ...]] = ContextVar("watched", default=())


@contextmanager
def watching() -> Iterator[list[Watched]]:
    """Collects what is watched within the block."""
    watched: list[Watched] = []
    token = _watched.set((*_watched.get(), watched))
    try:
        yield watched
    finally:
        _watched.reset(token)


def watch(look: Callable[[], Watched]) -> None:
    if lists := _watched.get():
        seen = look()
        for watched in lists:
            watched.append(seen)


def watch_files(path: Path, depth: int | None = None) -> None:
    """Call this before reading `path`: a file, or the files down to `depth` in a folder."""
    levels = depth or MAX_DEPTH
    watch(lambda: WatchedFiles(_state_of(path, levels), str(path.absolute()), levels))


def file_state(status: os.stat_result) -> list[int]:
    # A job links to its uploads, which changes their ctime. Nothing changes their content.
    changed = 0 if is_visitor() else status.st_ctime_ns
    return [status.st_ino, status.st_size, status.st_mtime_ns, changed]


def _state_of(path: Path, depth: int) -> str | None:
    states, level = [], [path]
    for _ in range(depth + 1):
        folders = []
        try:
            for entry in filter(Path.exists, level):
                if stat.S_ISDIR((status := entry.stat()).st_mode):
                    folders.append(entry)
                elif _may_change_unseen(status):
                    return None
                else:
                    states.append([str(entry.relative_to(path)), *file_state(status)])
            depth -= 1
            inside = (each for folder in folders if depth >= 0 for each in folder.iterdir())
            level = sorted(each for each in inside if not each.name.startswith("."))
        except OSError:
            return None
        if len(states) + len(level) > MAX_FILES:
            return None
    return key_of(path.name, states)


def _may_change_unseen(status: os.stat_result) -> bool:
    """Where times are whole seconds, a new file can be written again at the same time."""
    return status.st_ctime_ns % 10**9 == 0 and time.time() - status.st_ctime < COARSE_SECONDS
