"""Keeping a site's visitors to public models, though the operator's cache holds others too.

The Hub describes a gated model to anyone, and a cached file is read without asking. So each
commit that the Hub called public gets a mark in the cache, which answers when the Hub does not.
"""

import shutil
from contextlib import suppress
from pathlib import Path


def was_public(snapshot: Path) -> bool:
    return (_marks(snapshot) / snapshot.name).exists()


def mark_public(snapshot: Path) -> None:
    with suppress(OSError):  # a cache may be read-only
        _marks(snapshot).mkdir(exist_ok=True)
        (_marks(snapshot) / snapshot.name).touch()


def mark_closed(snapshot: Path | None) -> None:
    """A gate closes all commits of a model, so all of them lose their mark."""
    if snapshot:
        shutil.rmtree(_marks(snapshot), ignore_errors=True)


def _marks(snapshot: Path) -> Path:
    return snapshot.parents[1] / ".linspector-public"
