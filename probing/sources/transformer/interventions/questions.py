"""From pairs to the inputs, and the pieces read in them, that give the log-odds of two forms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from probing.sources.neural.alignment import Aligned, Word, locate
from probing.sources.neural.pieces import Ids
from probing.sources.transformer.language_model import LanguageModel
from probing_data.minimal_pairs.pair import Cue, MinimalPair

Span: TypeAlias = tuple[int, int]


class Reading(NamedTuple):
    """A piece's log-probability at a position, which counts for the good form or against it."""

    position: int
    piece: int
    sign: int


class Prompt(NamedTuple):
    ids: Ids  # with the special tokens
    cue: tuple[int, ...]  # positions
    readings: tuple[Reading, ...] = ()


Question: TypeAlias = tuple[Prompt, ...]
"""The sum over its readings is the log-odds of the good form."""


class _Located(NamedTuple):
    ids: Ids
    cue: list[int]
    target: list[int]


def questions_of(model: LanguageModel, pairs: Sequence[MinimalPair]) -> list[Question | str]:
    """For each pair its question, or why this model cannot be asked it."""
    good = _locate(model, [(pair.good, pair.cue, pair.target) for pair in pairs])
    bad = _locate(model, [(pair.bad, *_spans_in_bad(pair)) for pair in pairs])
    return [_question(model, *both) for both in zip(good, bad, strict=True)]


def prompts_of(model: LanguageModel, cues: Sequence[Cue]) -> list[Prompt | None]:
    """As the model sees a cue in a question: with nothing after it, or with the verb masked."""
    prompts: list[Prompt | None] = []
    for ids, cue, target in _locate(model, [(each.text, each.span, each.target) for each in cues]):
        if model.objective == "decoder":
            ids = ids[: max(cue, default=0) + 1]
        else:
            ids = tuple(model.mask if at in target else piece for at, piece in enumerate(ids))
        prompt = _framed(model, ids, cue, [])
        prompts.append(prompt if cue and len(prompt.ids) <= model.max_length else None)
    return prompts


def _spans_in_bad(pair: MinimalPair) -> tuple[Span, Span]:
    assert pair.cue and pair.target
    longer = len(pair.bad) - len(pair.good)
    (cue_start, cue_end), (start, end) = pair.cue, pair.target
    moved = longer if cue_start >= end else 0
    return (cue_start + moved, cue_end + moved), (start, end + longer)


def _locate(
    model: LanguageModel, marked: Sequence[tuple[str, Span | None, Span | None]]
) -> list[_Located]:
    texts = defaultdict[str, list[Word]](list)
    for number, (text, *spans) in enumerate(marked):
        texts[text] += [Word(2 * number + at, *span) for at, span in enumerate(spans) if span]
    found = {each.row: each for each in locate(texts, model.tokenization)}
    nothing = Aligned(0, (), [])
    return [
        _Located(found[row].ids, found[row].own, found.get(row + 1, nothing).own)
        for row in range(0, 2 * len(marked), 2)
    ]


def _question(model: LanguageModel, good: _Located, bad: _Located) -> Question | str:
    words = [each.ids[at] for each in (good, bad) for at in each.cue + each.target]
    if model.tokenization.unknown in words or not (good.cue and good.target and bad.target):
        return "the tokenizer cannot spell the cue or a form"
    if good.ids == bad.ids:
        return "the tokenizer gives both forms the same pieces"
    fork = next(
        (at for at, two in enumerate(zip(good.ids, bad.ids, strict=False)) if two[0] != two[1]),
        min(len(good.ids), len(bad.ids)),
    )
    spans = [range(min(fork, each.target[0]), each.target[-1] + 1) for each in (good, bad)]
    if any(at in span for each, span in zip((good, bad), spans, strict=True) for at in each.cue):
        return "the cue shares a piece with the word that differs"
    if model.objective == "masked":
        prompts = [*_masked(model, good, spans[0], 1), *_masked(model, bad, spans[1], -1)]
    elif good.cue[0] > fork:
        return "the cue comes after the word that differs, where a decoder cannot see it"
    else:
        # `walk` is likelier than `walk s` whatever the subject, unless its end is scored too.
        unfinished = any(span.stop <= fork for span in spans)
        prompts = [
            _continued(model, each, range(fork, max(fork, span.stop) + unfinished), sign)
            for each, span, sign in zip((good, bad), spans, (1, -1), strict=True)
        ]
    if any(len(prompt.ids) > model.max_length for prompt in prompts):
        return "the sentence is longer than the model reads"
    return _merged(prompts, is_causal=model.objective == "decoder")


def _continued(model: LanguageModel, sentence: _Located, scored: range, sign: int) -> Prompt:
    """A decoder reads up to the form's last piece, and predicts each piece from the one before."""
    end = model.tokenizer.eos_token_id
    ids = (*sentence.ids, model.tokenization.before[0] if end is None else end)
    readings = [Reading(at - 1, ids[at], sign) for at in scored]
    return _framed(model, ids[: scored.stop - 1], sentence.cue, readings)


def _masked(model: LanguageModel, sentence: _Located, span: range, sign: int) -> Iterator[Prompt]:
    """Each piece of the form is predicted with the later ones masked too."""
    ids = sentence.ids
    for at in span:
        seen = ids[:at] + (model.mask,) * (span.stop - at) + ids[span.stop :]
        yield _framed(model, seen, sentence.cue, [Reading(at, ids[at], sign)])


def _framed(model: LanguageModel, ids: Ids, cue: list[int], readings: list[Reading]) -> Prompt:
    before, after = model.tokenization.before, model.tokenization.after
    return Prompt(
        before + ids + after,
        tuple(at + len(before) for at in cue),
        tuple(each._replace(position=each.position + len(before)) for each in readings),
    )


def _merged(prompts: list[Prompt], *, is_causal: bool) -> Question:
    """Equal inputs are run once, and so is one that a decoder's longer input starts with."""
    readings: dict[tuple[Ids, tuple[int, ...]], tuple[Reading, ...]] = {}
    for ids, cue, own in prompts:
        if is_causal:
            ids = max((each.ids for each in prompts if each.ids[: len(ids)] == ids), key=len)
        readings[ids, cue] = readings.get((ids, cue), ()) + own
    # A piece that both forms start with counts for both, and so for neither.
    telling = {
        key: tuple(each for each in own if each._replace(sign=-each.sign) not in own)
        for key, own in readings.items()
    }
    return tuple(Prompt(*key, own) for key, own in telling.items() if own)
