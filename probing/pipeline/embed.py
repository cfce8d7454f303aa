"""A model's layers and vectors, without probing them."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from probing.pipeline.checkpoints import open_checkpoint
from probing.pipeline.extract import recall_or_extract
from probing.pipeline.opening import open_model
from probing.pipeline.request import check_chat_template, choose_layers, composed, composed_sentence
from probing.schema import Notice
from probing.sources import open_source
from probing.sources.base import Layer
from probing.spec import Device, Options, Pooling, Precision
from probing.store import Store, open_store
from probing_data.catalogue import any_language, find_language
from probing_data.errors import InputError
from probing_data.progress import Progress, silent


def layers(model: Any, *, member: str | None = None) -> list[Layer]:
    """The layers that can be probed, from the lowest up."""
    with ExitStack() as cleanup:
        return list(open_source(model, Options(member=member), cleanup).layers)


def warn(notice: Notice) -> None:
    warnings.warn(notice.text, stacklevel=3)


def embed(
    model: Any,
    words: Sequence[str | tuple[str, int]],
    *,
    sentences: bool = False,
    language: str | None = None,
    layers: str | Iterable[str] | None = None,
    checkpoint: Any = None,
    member: str | None = None,
    pooling: Pooling = "mean",
    chat_template: bool = False,
    precision: Precision = "float32",
    device: Device = "auto",
    cache: bool = True,
    progress: Progress = silent,
    on_notice: Callable[[Notice], None] = warn,
) -> dict[str, NDArray[Any]]:
    """The vectors that `probe` would use: a float32 array a layer, and the booleans `found`.

    Each of the `words` is a word, or a sentence and the index of one of its tokens, from 0.
    With `sentences`, each is a whole sentence, which gets one vector.
    With `cache`, stored vectors are reused, and these are stored.
    """
    noun = "sentence" if sentences else "word"
    if isinstance(words, str):
        raise InputError(f"Give a list of {noun}s to embed, also if there is only one.")
    if not len(words):
        raise InputError(f"There are no {noun}s to embed. Give one {noun} a line.")
    options = Options(
        language=_code_of(language) if language else None,
        member=member,
        pooling=pooling,
        chat_template=chat_template,
        precision=precision,
        device=device,
    )
    targets = list(map(composed_sentence if sentences else composed, words))
    row_of = {target: row for row, target in enumerate(dict.fromkeys(targets))}
    rows = np.array([row_of[target] for target in targets])
    with ExitStack() as cleanup:
        store = open_store(cache)
        # A checkpoint needs the model itself.
        source = open_model(model, options, store if checkpoint is None else Store(), cleanup)
        check_chat_template(source, targets, options)
        if checkpoint is not None:
            source = open_checkpoint(source, checkpoint, options, cleanup)
        names = choose_layers(source, layers)
        extraction = recall_or_extract(
            store, source, list(row_of), names, progress, identifies=False
        ).extraction
        for notice in extraction.notices:
            on_notice(notice)
        arrays: dict[str, NDArray[Any]] = {name: extraction.vectors[name][rows] for name in names}
        return {**arrays, "found": extraction.found[rows]}


def _code_of(language: str) -> str:
    """Any code is taken, since a model may know more languages than we do. A name is checked."""
    is_code = re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?", language)
    return (any_language if is_code else find_language)(language).code
