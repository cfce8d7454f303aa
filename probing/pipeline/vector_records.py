"""What the store knows of some vectors, and which questions they answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from probing.arrays import Indices
from probing.sources.base import Extraction, Identity
from probing.sources.neural.reading import KINDS
from probing.sources.neural.store import Places
from probing.store.entries import read_entry
from probing_data.task import Target, WholeSentence


@dataclass(frozen=True)
class Extracted:
    extraction: Extraction
    identity: Identity
    key: str | None = None  # of these very vectors, for what is computed from them


@dataclass(frozen=True)
class VectorRecord:
    """What follows the vectors in their file."""

    model: str
    language: str | None
    precisions: tuple[str, ...]  # that it answers for
    targets: tuple[Any, ...]  # as `plain` gives them
    places: Places
    checksums: dict[str, int]
    extracted: Extracted  # without its vectors

    def rows_of(
        self, targets: Sequence[Target], layers: Sequence[str], precision: str
    ) -> Indices | None:
        """Where it has the `targets`, if it has what a run of their own would compute."""
        if precision not in self.precisions:
            return None
        wanted = tuple(map(plain, targets))
        if (wanted, list(layers)) == (self.targets, list(self.places)):
            return np.arange(len(wanted))
        extraction = self.extracted.extraction
        # A table's summary and checksum are of all its words, and it runs no forward pass.
        if extraction.vectors_checksum or not set(layers) <= set(self.places):
            return None
        # Other words make other batches, which bfloat16 rounds otherwise, and another trial.
        if precision != "float32" and len(wanted) < len(self.targets):
            return None
        # The layers that failed the trial of bfloat16 may be those that are now left out.
        failed_trial = precision == "auto" and extraction.precision == "float32"
        if failed_trial and len(layers) < len(self.places):
            return None
        # AllenNLP's pooling is named only if there are sentences.
        if not extraction.reading and _has_sentences(wanted) != _has_sentences(self.targets):
            return None
        row_of = {target: row for row, target in enumerate(self.targets)}
        rows = np.array([row_of.get(target, -1) for target in wanted])
        return rows if rows.min() >= 0 else None


def narrowed(
    whole: Extraction, rows: Indices, targets: Sequence[Target], layers: Sequence[str]
) -> Extraction:
    """As if only the `targets`, which are at `rows`, had been asked for. The vectors stay."""
    by_layer = {layer: whole.found_at(layer)[rows] for layer in layers}
    found = np.logical_or.reduce(list(by_layer.values()))
    notices, reading = whole.notices, whole.reading and whole.reading.of_rows(rows)
    if reading:
        others = tuple(notice for notice in notices if notice.kind not in KINDS)
        notices = others + reading.notices(targets, found, layers)
    by_layer = {layer: own for layer, own in by_layer.items() if (own != found).any()}
    return replace(whole, found=found, found_by_layer=by_layer, notices=notices, reading=reading)


def record_in(path: Path) -> VectorRecord | None:
    with suppress(OSError), path.open("rb") as file:
        if isinstance(record := read_entry(file), VectorRecord):
            return record
    return None


def plain(target: Target) -> tuple[Any, ...]:
    if isinstance(target, WholeSentence):
        return target.text, None
    return (str(target),) if isinstance(target, str) else (target.sentence, int(target.position))


def _has_sentences(targets: Sequence[tuple[Any, ...]]) -> bool:
    return any(target[-1] is None for target in targets)
