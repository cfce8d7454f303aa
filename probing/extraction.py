"""A model's layers and vectors, without probing them."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from probing.checkpoints import open_checkpoint
from probing.options import Device, Options, Pooling, Precision
from probing.report import Notice
from probing.sources import open_source
from probing.sources.base import Extraction, Layer, Source
from probing_data.catalogue import find_language
from probing_data.errors import InputError, suggestion
from probing_data.progress import Progress, silent
from probing_data.selection import names_in
from probing_data.task import Target


def layers(model: Any, *, member: str | None = None) -> list[Layer]:
    """The layers that can be probed, from the lowest up."""
    with ExitStack() as cleanup:
        return list(open_source(model, Options(member=member), cleanup).layers)


def _warn(notice: Notice) -> None:
    warnings.warn(notice.text, stacklevel=3)


def embed(
    model: Any,
    words: Sequence[Target],
    *,
    language: str | None = None,
    layers: str | Iterable[str] | None = None,
    checkpoint: Any = None,
    member: str | None = None,
    pooling: Pooling = "mean",
    precision: Precision = "float32",
    device: Device = "auto",
    progress: Progress = silent,
    on_notice: Callable[[Notice], None] = _warn,
) -> dict[str, NDArray[Any]]:
    """The vectors that `probe` would use: a float32 array a layer, and the booleans `found`."""
    if not len(words):
        raise InputError("There are no words to embed. Give one word a line.")
    code = find_language(language).code if language else None
    options = Options(code, member, pooling, precision, device)
    row_of = {word: row for row, word in enumerate(dict.fromkeys(words))}
    rows = np.array([row_of[word] for word in words])
    with ExitStack() as cleanup:
        source = open_source(model, options, cleanup)
        if checkpoint is not None:
            source = open_checkpoint(source, checkpoint, options, cleanup)
        names = choose_layers(source, layers)
        extraction = extract(source, list(row_of), names, progress)
        for notice in extraction.notices:
            on_notice(notice)
        arrays: dict[str, NDArray[Any]] = {name: extraction.vectors[name][rows] for name in names}
        return {**arrays, "found": extraction.found[rows]}


def choose_layers(source: Source, typed: str | Iterable[str] | None) -> list[str]:
    """The named layers in the model's order; by default, all that are not inside another."""
    offered = [layer.name for layer in source.layers]
    wanted = names_in(typed) or [layer.name for layer in source.layers if layer.parent is None]
    for name in wanted:
        if name not in offered:
            raise InputError(
                f"{source.name} has no layer '{name}'.{suggestion(name, offered)} "
                f"It has: {', '.join(offered)}."
            )
    return [name for name in offered if name in wanted]


def extract(
    source: Source, targets: Sequence[Target], names: Sequence[str], progress: Progress
) -> Extraction:
    extraction = source.extract(targets, names, progress)
    from_subwords = any(notice.kind == "subwords" for notice in extraction.notices)
    if not (extraction.found.any() or from_subwords):
        raise InputError(
            f"{source.name} knows none of the {len(targets):,} words that were asked for. "
            "Check that it is a model of the language that you chose."
        )
    return extraction
