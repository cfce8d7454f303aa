"""The store's folder and its cap. Light to import.

No process waits for another: an entry appears whole, and one that is dropped stays readable for
those who have it open.
"""

import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from math import ceil
from pathlib import Path
from typing import NamedTuple

from probing.hub_policy import is_visitor
from probing.store.drafts import SUFFIX, Draft, delete_if_abandoned
from probing_data.home import gigabytes, home

VECTORS, RESULTS = "vectors", "results"
TALLY = "tally"
DEFAULT_GB = 10
SPARE_BYTES = 10**9  # of the disk, which vectors leave for the user's own files
BLOCK = 4096
# The folder may be one that holds other things.
OURS = re.compile(r"[0-9a-f]{32}(-[0-9a-f]{32})?\.(entry|draft)")


class StoredFile(NamedTuple):
    used: float
    size: int
    path: Path


@dataclass(frozen=True)
class StoreFolder:
    root: Path
    cap: int  # in bytes

    def path(self, section: str, key: str) -> Path:
        return self.root / section / f"{key}.entry"

    def section(self, section: str) -> Path:
        """Made if need be, and for its owner alone, since entries quote the tasks."""
        (folder := self.root / section).mkdir(0o700, parents=True, exist_ok=True)
        return folder

    def files(self, section: str) -> list[StoredFile]:
        """The one that was used longest ago comes first."""
        found = []
        with suppress(OSError), os.scandir(self.root / section) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    if OURS.fullmatch(entry.name):
                        status = entry.stat()
                        found.append(StoredFile(status.st_mtime, status.st_size, Path(entry)))
        return sorted(found)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:  # another process has cleared the store
            pass
        except OSError as error:
            _say_once(self.root, error.strerror)

    def takes(self, size: int) -> bool:
        """Whether vectors of this size are worth keeping."""
        results = min(_blocks(self.files(RESULTS)) * BLOCK, self.cap // 2)
        return size + results <= self.cap and shutil.disk_usage(self.root).free > SPARE_BYTES

    def add(self, draft: Draft, section: str, key: str) -> None:
        size = draft.path.stat().st_size
        draft.path.replace(self.path(section, key))
        # The tally has a byte for each block, so that adding needs neither a lock nor a listing.
        with (self.section(RESULTS) / TALLY).open("ab") as tally:
            tally.write(bytes(ceil(size / BLOCK)))
            if section == VECTORS or tally.tell() * BLOCK > self.cap:
                tally.truncate(self.trim(self.cap))

    def trim(self, cap: int) -> int:
        """Drop the oldest until `cap` holds, and return how many blocks are left.

        Vectors go first: one model's would push out the scores of a hundred runs. Results that
        fill more than half of the cap lose that advantage.
        """
        results, vectors = (self._entries(section) for section in (RESULTS, VECTORS))
        room = cap // BLOCK
        if _blocks(results) + _blocks(vectors) > room:
            _drop_oldest(results, room // 2)
            _drop_oldest(vectors, room - _blocks(results))
        return _blocks(results) + _blocks(vectors)

    def clear(self) -> int:
        """Returns the number of bytes."""
        files = self.files(VECTORS) + self.files(RESULTS)
        for path in [*(file.path for file in files), self.root / RESULTS / TALLY]:
            path.unlink(missing_ok=True)
        return sum(file.size for file in files)

    def make_room(self, size: int) -> None:
        """Drop vectors, if that lets a file of `size` bytes fit on the disk."""
        vectors = self._entries(VECTORS)
        lacking = ceil((size - shutil.disk_usage(self.root).free) / BLOCK)
        if lacking <= _blocks(vectors):
            _drop_oldest(vectors, _blocks(vectors) - lacking)

    def _entries(self, section: str) -> list[StoredFile]:
        files = self.files(section)
        for file in files:
            if file.path.suffix == SUFFIX:
                delete_if_abandoned(file.path)
        return [file for file in files if file.path.suffix != SUFFIX]


def store_folder() -> StoreFolder | None:
    """None for a site's job that has no folder of its own: visitors must share nothing."""
    chosen = os.environ.get("LINSPECTOR_CACHE_DIR")
    if is_visitor() and not chosen:
        return None
    root = Path(chosen).expanduser().absolute() if chosen else home() / "cache"
    return StoreFolder(root, gigabytes("LINSPECTOR_CACHE_GB", DEFAULT_GB))


def _blocks(files: list[StoredFile]) -> int:
    return sum(ceil(file.size / BLOCK) for file in files)


def _drop_oldest(files: list[StoredFile], room: int) -> None:
    """From the disk and from the list, until the others take `room` blocks at most."""
    excess, dropped = _blocks(files) - room, 0
    while excess > 0 and dropped < len(files):
        files[dropped].path.unlink(missing_ok=True)
        excess -= ceil(files[dropped].size / BLOCK)
        dropped += 1
    del files[:dropped]


@cache
def _say_once(root: Path, cause: str | None) -> None:
    logging.getLogger("linspector").warning(
        "Finished work cannot be stored in %s: %s. This run goes on, but the next will start "
        "afresh. Set LINSPECTOR_CACHE_DIR to another folder, or give --no-cache.",
        root,
        cause,
    )
