"""Opening a run's model and checkpoints, or only recalling what they are.

To open a transformer is to import torch, which takes longer than a stored run may. So the store
keeps a description of each, and they are opened when a vector turns out to be missing.
"""

import platform
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, fields
from functools import cache, partial
from typing import Any

from probing.file_names import local_path
from probing.pipeline.checkpoints import open_checkpoints, unused_checkpoints
from probing.pipeline.stored_vectors import device_kind
from probing.schema import FINAL, Notice, Objective
from probing.sources import open_source
from probing.sources.base import Identity, Layer, Session, Source
from probing.sources.provenance import Provenance
from probing.spec import Options, Precision, RunSpec
from probing.store import Store, key_of
from probing_data.errors import InputError
from probing_data.progress import Progress, silent

Opened = tuple[dict[str, Source], list[Notice]]  # as `Plan.sources` and `Plan.notices`


@dataclass(frozen=True)
class Description:
    name: str
    format: str
    layers: tuple[Layer, ...]
    spelled: tuple[str, ...]
    tries_bfloat16: bool
    chat_template: str | None
    has_random_weights: bool
    provenance: Provenance


class RecalledSource(Source):
    """Answers from a description, and opens the model for a session."""

    def __init__(self, described: Description, opened: Callable[[], Source | None]) -> None:
        self._described, self._opened = described, opened
        self.name, self.layers = described.name, described.layers
        self.format = described.format  # type: ignore[misc]
        self.provenance = described.provenance

    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        source = self._source()
        source.kept = self.kept
        return source.session(progress, precision)

    def check_head(self) -> Objective:
        return self._source().check_head()

    def session_with_head(self, progress: Progress = silent) -> Session:
        source = self._source()
        source.kept = self.kept
        return source.session_with_head(progress)

    def identify_with_head(self) -> Identity | None:
        return self._source().identify_with_head()

    def check(self) -> None:
        self._source().check()

    def tries_bfloat16(self) -> bool:
        return self._described.tries_bfloat16

    def sees_spelling(self, layer: str) -> bool:
        return layer in self._described.spelled

    def chat_template(self) -> str | None:
        return self._described.chat_template

    def with_random_weights(self, seed: int) -> Source | None:
        if not self._described.has_random_weights:
            return None
        untrained = RecalledSource(
            self._described, lambda: self._source().with_random_weights(seed)
        )
        untrained.name = f"{self.name} with random weights"
        return untrained

    def _source(self) -> Source:
        if not (source := self._opened()) or source.layers != self.layers:
            raise InputError(f"{self.name} has changed while it was being probed. Run it again.")
        return source


def open_sources(spec: RunSpec, store: Store, cleanup: ExitStack) -> Opened:
    key = _key(spec.model, spec.checkpoints, spec)
    opened = cache(partial(_open, spec, cleanup))
    return _recall(store, key, opened, spec)


def open_model(model: Any, options: Options, store: Store, cleanup: ExitStack) -> Source:
    """One without its checkpoints."""
    opened = cache(lambda: ({FINAL: open_source(model, options, cleanup)}, list[Notice]()))
    return _recall(store, key_of("alone", _key(model, (), options)), opened, options)[0][FINAL]


def _open(spec: RunSpec, cleanup: ExitStack) -> Opened:
    model = open_source(spec.model, spec, cleanup)
    sources = open_checkpoints(model, spec.checkpoints, spec, cleanup)
    return sources, unused_checkpoints(model.saved_checkpoints, spec.checkpoints)


def _recall(
    store: Store, key: str | None, opened: Callable[[], Opened], options: Options
) -> Opened:
    stored: tuple[dict[str, Description], list[Notice]] = store.get(key) or ({}, [])
    described, notices = stored
    watched = {each for one in described.values() for each in one.provenance.watched}
    if not (described and all(each.is_current() for each in watched)):
        sources, notices = opened()
        if key and store.folder and all(source.provenance for source in sources.values()):
            described = {name: _describe(source, options) for name, source in sources.items()}
            store.put(key, (described, notices))
        return sources, notices

    recalled: dict[str, Source] = {}

    def real(name: str) -> Source | None:
        source = opened()[0].get(name)
        if source and source.provenance != described[name].provenance:  # the Hub has moved on
            recalled[name].provenance = None
        return source

    recalled |= {
        name: RecalledSource(each, partial(real, name)) for name, each in described.items()
    }
    return recalled, notices


def _describe(source: Source, options: Options) -> Description:
    assert source.provenance
    return Description(
        source.name,
        source.format,
        source.layers,
        tuple(layer.name for layer in source.layers if source.sees_spelling(layer.name)),
        source.tries_bfloat16(),
        source.chat_template() if options.chat_template else None,
        source.with_random_weights(0) is not None,
        source.provenance,
    )


def _key(model: Any, checkpoints: tuple[Any, ...], options: Options) -> str | None:
    """Of the request, and of the machine, which decides whether bfloat16 is tried."""
    given = (_as_text(each) for each in (model, *checkpoints))
    own = [getattr(options, each.name) for each in fields(Options)]
    return key_of("opened", platform.node(), device_kind(options.device), own, *given)


def _as_text(given: Any) -> str | None:
    if path := local_path(given):
        return f"{path} at {path.resolve()}"
    return f"named {given}" if isinstance(given, str) else None
