"""Finished work, kept on disk under a key of all that decides it.

Only the store knows the folder. Whatever goes wrong there is a miss, and never costs a result.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from probing.store.drafts import Draft
from probing.store.entries import read_entry, write_entry
from probing.store.folder import RESULTS, StoreFolder, store_folder
from probing.store.keys import key_of

__all__ = ["Store", "key_of", "open_store"]

T = TypeVar("T")


class Store:
    """Values by their `key_of`. Nothing is kept without a folder, or under the key None.

    A value is made of JSON's types, tuples, NumPy arrays, and our own dataclasses and enums.
    """

    def __init__(self, folder: StoreFolder | None = None) -> None:
        self.folder = folder

    def remember(self, key: str | None, compute: Callable[[], T]) -> T:
        """The stored value, or else what `compute` gives, which is then stored."""
        value: T | None = self.get(key)
        if value is None:
            self.put(key, value := compute())
        return value

    def remember_each(
        self, keys: Mapping[str, str | None], compute: Callable[[list[str]], Iterable[T]]
    ) -> list[T]:
        """As `remember`, for `keys` by name. `compute` is given the names that have no value."""
        values: dict[str, T] = {name: self.get(key) for name, key in keys.items()}
        if missing := [name for name, value in values.items() if value is None]:
            for name, value in zip(missing, compute(missing), strict=True):
                self.put(keys[name], value)
                values[name] = value
        return list(values.values())

    def get(self, key: str | None) -> Any:
        """None if there is no such value, or if it is damaged."""
        if key is None or self.folder is None:
            return None
        path = self.folder.path(RESULTS, key)
        with suppress(OSError), path.open("rb") as file:
            mark_used(path)
            return read_entry(file)
        return None

    def put(self, key: str | None, value: Any) -> None:
        if key is None or (folder := self.folder) is None:
            return
        with folder.writing(), Draft(folder.section(RESULTS)) as draft:
            write_entry(draft.file, value)
            folder.add(draft, RESULTS, key)

    def close(self) -> None:
        """From now on nothing is stored, also by threads that are still at work."""
        self.folder = None


def open_store(cache: bool = True) -> Store:
    """`cache` is the option of that name."""
    folder = store_folder() if cache else None
    return Store(folder if folder and folder.cap else None)


def mark_used(path: Path) -> None:
    with suppress(OSError):  # a read-only store still answers
        os.utime(path)
