"""A model's layers and vectors, without probing them."""

import re
import reprlib
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from textwrap import shorten
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from probing.pipeline.checkpoints import open_checkpoint
from probing.pipeline.opening import open_model
from probing.pipeline.stored_vectors import StoredVectors
from probing.pipeline.vector_records import Extracted
from probing.schema import Notice
from probing.sources import open_source
from probing.sources.base import Extraction, Identity, Layer, Source
from probing.sources.neural.store import LayerStore
from probing.spec import Device, Options, Pooling, Precision
from probing.store import Store, open_store
from probing_data.catalogue import any_language, find_language
from probing_data.errors import InputError, suggestion
from probing_data.options import names_in
from probing_data.progress import Progress, portion, silent
from probing_data.remedies import Remedy
from probing_data.task import InSentence, Target, WholeSentence, tokens_of

LOADING = 0.1  # of the progress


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


def composed_sentence(text: object) -> Target:
    if not isinstance(text, str):
        raise InputError(f"A whole sentence must be a string, not {type(text).__name__}.")
    return WholeSentence(normalize("NFC", text))


def composed(word: str | tuple[str, int]) -> Target:
    """In NFC, as the words of every task are."""
    if isinstance(word, str):
        return normalize("NFC", word)
    if not (isinstance(word, Collection) and len(word) == 2):
        raise InputError(f"Give a word, or a sentence and an index, not {reprlib.repr(word)}.")
    sentence, index = word
    if not (isinstance(sentence, str) and isinstance(index, int | np.integer)):
        raise InputError(f"Give a sentence and a whole number, not {reprlib.repr(word)}.")
    if index not in range(count := len(tokens_of(sentence))):
        raise InputError(
            f"There is no token {index} in '{shorten(sentence, 60)}', which has {count}. "
            "Put spaces between the tokens, and count them from 0."
        )
    return InSentence(normalize("NFC", sentence), index)


def check_chat_template(source: Source, targets: Sequence[Target], options: Options) -> None:
    if not options.chat_template:
        return
    if not all(isinstance(target, WholeSentence) for target in targets):
        raise InputError(
            "A chat template is for whole sentences, and some of these inputs are words. "
            f"{Remedy.OMIT_CHAT_TEMPLATE}, or give only sentences."
        )
    if not source.chat_template():
        raise InputError(
            f"{source.name} has no chat template. {Remedy.OMIT_CHAT_TEMPLATE}, or give an "
            "instruction-tuned transformer with its tokenizer's files."
        )


def choose_layers(source: Source, typed: str | Iterable[str] | None) -> list[str]:
    """The named layers in the model's order; by default, all that are not inside another."""
    offered = [layer.name for layer in source.layers]
    chosen = names_in(typed) or [layer.name for layer in source.layers if layer.parent is None]
    for name in chosen:
        if name not in offered:
            raise InputError(
                f"{source.name} has no layer '{name}'.{suggestion(name, offered)} "
                f"It has: {', '.join(offered)}."
            )
    return [name for name in offered if name in chosen]


def agree_on_precision(
    sources: Sequence[Source],
    targets: Sequence[Target],
    names: Sequence[str],
    progress: Progress,
    store: Store | None = None,
) -> Precision | None:
    """What `auto` is for all the `sources` of one run. None if a single one can try for itself."""
    undecided = [source for source in sources if source.tries_bfloat16()]
    if len(undecided) < 2:
        return None
    # The model itself comes last, and the longest training is the likeliest to fail the trial.
    for source in reversed(undecided):
        stored = StoredVectors(store or Store(), source, targets, names)
        if (passes := stored.trial_outcome()) is None:
            with source.session(progress) as session:
                passes = session.passes_bfloat16_trial(targets, names)
            stored.keep_trial_outcome(passes)
        if not passes:
            return "float32"
    return "bfloat16"


def extract(
    source: Source, targets: Sequence[Target], names: Sequence[str], progress: Progress
) -> tuple[Extraction, Identity]:
    """The vectors and whose they are, without the store."""
    extracted = recall_or_extract(Store(), source, targets, names, progress)
    return extracted.extraction, extracted.identity


def recall_or_extract(
    store: Store,
    source: Source,
    targets: Sequence[Target],
    names: Sequence[str],
    progress: Progress,
    agreed: Precision | None = None,
    *,
    identifies: bool = True,
) -> Extracted:
    """The model is loaded only if the store lacks its vectors, and freed before this returns.

    Unless it `identifies` the model, the identity may be empty: hashing a table is slow.
    """
    stored = StoredVectors(store, source, targets, names)
    if extracted := stored.load(agreed):
        _check_some_are_known(source, targets, extracted.extraction)
        return extracted
    started = time.monotonic()
    with source.session(portion(progress, 0, LOADING), agreed) as session:
        extraction = session.embed(targets, names, portion(progress, LOADING, 1))
        _check_some_are_known(source, targets, extraction)
        identifies |= bool(stored.folder) and isinstance(extraction.vectors, LayerStore)
        identity = session.identity if identifies else None
    identity = identity or Identity(extraction.vectors_checksum or "", "used-vectors")
    extracted = Extracted(extraction, identity)
    return stored.keep(extracted, agreed, time.monotonic() - started) if identifies else extracted


def _check_some_are_known(
    source: Source, targets: Sequence[Target], extraction: Extraction
) -> None:
    from_subwords = any(notice.kind == "subwords" for notice in extraction.notices)
    if not (extraction.found.any() or from_subwords):
        has_sentences = any(isinstance(target, WholeSentence) for target in targets)
        what = (
            f"no word of the {len(targets):,} texts"
            if has_sentences
            else f"none of the {len(targets):,} words"
        )
        raise InputError(
            f"{source.name} knows {what} that were asked for. "
            "Check that it is a model of the language that you chose."
        )
