"""A model's vectors for a run, from the store or else from the model."""

import time
from collections.abc import Sequence

from probing.pipeline.stored_vectors import StoredVectors
from probing.pipeline.vector_records import Extracted
from probing.sources.base import Extraction, Identity, Source
from probing.sources.neural.store import LayerStore
from probing.spec import Precision
from probing.store import Store
from probing_data.errors import InputError
from probing_data.progress import Progress, portion
from probing_data.task import Target, WholeSentence

LOADING = 0.1  # of the progress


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
