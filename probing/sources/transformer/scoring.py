"""A sentence's log-probability: the sum over its pieces, each predicted from its own input.

Sentences that need the same input share it, and a decoder's share their beginnings too.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from math import log, nan
from typing import TypeAlias

import numpy as np

from probing.schema import Notice
from probing.sources.base import SentenceScores
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.inputs import Batch, Inputs, TargetSpan, batches_of
from probing.sources.neural.pieces import Ids
from probing.sources.transformer.encoding import BATCH_TOKENS, check_vocabulary
from probing.sources.transformer.language_model import LanguageModel
from probing.sources.transformer.masking import masked, words_of
from probing.sources.transformer.predictions import Answers, decoder_batches, run_batch
from probing.sources.transformer.quiet import quiet_transformers
from probing.sources.transformer.running import REMEDY, Work, run_batches
from probing_data.errors import InputError
from probing_data.progress import Progress, portion

PIECES_AT_ONCE = 2_000_000  # in the inputs that are planned together; a masked model's are many
LOGITS_AT_ONCE = 50_000_000  # in a decoder's batch
LIVE_STATES = 4  # for a token, between two blocks: its embedding, its state, positions and masks

Sentence: TypeAlias = tuple[Ids, tuple[int | None, ...]]  # its pieces, and the word of each


def score_sentences(
    model: LanguageModel, texts: Sequence[str], progress: Progress
) -> SentenceScores:
    tokenization = model.tokenization
    room = model.max_length - len(tokenization.before) - len(tokenization.after)
    with quiet_transformers(), translate_errors(f"Could not run {model.name}", REMEDY):
        sentences = _split(model, [unicodedata.normalize("NFC", text) for text in texts])
    # Sorted, so that not even rounding depends on the order of the sentences.
    distinct = sorted({each for each in sentences if 0 < len(each[0]) <= room})
    scores: dict[Sentence, float] = {}
    for part in _parts(distinct, quadratic=model.objective == "masked"):
        start, end = len(scores) / len(distinct), (len(scores) + len(part)) / len(distinct)
        scores |= zip(part, _score(model, part, portion(progress, start, end)), strict=True)
    return SentenceScores(
        [scores.get(sentence, nan) for sentence in sentences],
        [pieces for pieces, _ in sentences],
        tokenization.unknown,
        str(model.dtype).removeprefix("torch."),
        model.notices + _no_better_than_guessing(model, scores),
    )


def _no_better_than_guessing(
    model: LanguageModel, scores: dict[Sentence, float]
) -> tuple[Notice, ...]:
    """A random head of one matrix looks like a trained one, until it is run."""
    guessing = -log(model.encoder.config.vocab_size) * sum(len(pieces) for pieces, _ in scores)
    text = (
        f"{model.name} predicts these sentences no better than a random choice among its pieces. "
        "Its head may be untrained, or its tokenizer another model's."
    )
    return (Notice("guessing", text),) if sum(scores.values()) < guessing else ()


def _split(model: LanguageModel, texts: list[str]) -> list[Sentence]:
    if not texts:
        return []
    pieces = map(tuple, model.tokenization.splitter.encode(texts))
    if model.objective == "decoder":
        return [(each, ()) for each in pieces]
    return list(zip(pieces, map(tuple, words_of(model.tokenizer, texts)), strict=True))


def _parts(sentences: list[Sentence], *, quadratic: bool) -> Iterator[list[Sentence]]:
    start = size = 0
    for end, (pieces, _) in enumerate(sentences, 1):
        size += len(pieces) ** (2 if quadratic else 1)
        if size > PIECES_AT_ONCE or end == len(sentences):
            yield sentences[start:end]
            start, size = end, 0


def _score(model: LanguageModel, sentences: list[Sentence], progress: Progress) -> list[float]:
    inputs, answers = _plan(model, sentences)
    vocabulary = model.encoder.config.vocab_size
    check_vocabulary(model.name, {**inputs, (int(answers.max()),): []}, vocabulary)
    tokens = BATCH_TOKENS.get(model.device.type, BATCH_TOKENS["cpu"])
    batches = partial(batches_of, inputs)
    if model.objective == "decoder":
        tokens = min(tokens, LOGITS_AT_ONCE // vocabulary)
        batches = partial(decoder_batches, model, inputs, answers)
    values = np.empty(len(answers))
    with quiet_transformers(), translate_errors(f"Could not run {model.name}", REMEDY):
        shortcuts = model.shortcuts()

    def run(batch: Batch) -> None:
        values[batch.rows] = run_batch(model, batch, answers, shortcuts)

    work = Work(batches, run, lambda batch: batch.ids.size, model.state_bytes * LIVE_STATES)
    run_batches(model.name, model.model, work, tokens, partial(progress, f"Running {model.name}"))
    if not np.isfinite(values).all():
        raise InputError(
            f"{model.name} gives probabilities that are not numbers. Check its weights for NaN, "
            "which a training run leaves when it diverges."
        )
    starts = np.cumsum([0, *(len(pieces) for pieces, _ in sentences[:-1])])
    return list(map(float, np.add.reduceat(values, starts)))


def _plan(model: LanguageModel, sentences: list[Sentence]) -> tuple[Inputs, Answers]:
    """A row for each piece of each sentence, in their order."""
    before, after = model.tokenization.before, model.tokenization.after
    inputs: Inputs = {}
    answers: list[int] = []
    for pieces, words in sentences:
        if model.objective == "decoder":
            inputs.setdefault(before + pieces[:-1], []).extend(
                TargetSpan(len(answers) + place, [len(before) + place - 1])
                for place in range(len(pieces))
            )
        else:
            for place, seen in enumerate(masked(pieces, words, model.mask)):
                span = TargetSpan(len(answers) + place, [len(before) + place])
                inputs.setdefault(before + seen + after, []).append(span)
        answers += pieces
    return inputs, np.array(answers)
