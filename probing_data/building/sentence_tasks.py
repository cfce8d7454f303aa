"""The in-sentence tasks."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from probing_data.building.analysis import Analysis, Entry, agreed_label, length_label
from probing_data.building.conllu import MultiwordToken, Sentence
from probing_data.building.sampling import sample, split_of
from probing_data.chance import Chance
from probing_data.rows import make_task
from probing_data.spacing import JOINER, SPACE, mark_spacing
from probing_data.spelling import caseless
from probing_data.task import InputType, Task

MAX_TOKENS = 200


class Token(NamedTuple):
    sentence: str
    position: str
    form: str
    analyses: tuple[Analysis, ...]


def deal_tokens(
    sentences: Iterable[Sentence], seed: int, left_out: Counter[str] | None = None
) -> list[list[Token]]:
    """The tokens of each split, in random order. `left_out` gets the rest counted, by reason."""
    left_out = Counter() if left_out is None else left_out
    splits: list[list[Token]] = [[], [], []]
    seen = set()
    for sentence in sentences:
        key = caseless(" ".join([form for _, form, _ in sentence.words]))
        if len(sentence.words) > MAX_TOKENS:
            left_out[f"sentences of over {MAX_TOKENS} words"] += 1
        elif key in seen:
            left_out["sentences that repeat an earlier one"] += 1
        elif JOINER in key or SPACE in key:
            left_out[f"sentences with {JOINER} or {SPACE}, our marks for spacing"] += 1
        else:
            seen.add(key)
            splits[split_of(key, seed)] += _tokens(sentence, left_out)
    chance = Chance("tokens", seed)
    return [chance.shuffled(tokens) for tokens in splits]


def _tokens(sentence: Sentence, left_out: Counter[str]) -> list[Token]:
    """The words that have characters of their own in the text."""
    words, multiword, unspaced = sentence
    written: list[tuple[str, tuple[Analysis, ...]]] = []
    space_before: list[bool] = []
    start, space = 0, False
    while start < len(words):
        if token := multiword.get(start):
            pieces = _pieces(token, words[start : start + token.size], left_out)
        else:
            pieces = [words[start][1:]]
        for piece in pieces:
            if piece[0]:
                written.append(piece)
                space_before.append(space)
            else:
                left_out["blank tokens"] += 1
            space = not piece[0]
        space = space or not unspaced or start not in unspaced
        start += token.size if token else 1
    if not written:
        return []
    # Where the file is silent, only the inside of a multiword token is known to have no space.
    told = [None if unspaced is None and each else each for each in space_before]
    text = mark_spacing([form for form, _ in written], told)
    return [Token(text, str(at), *word) for at, word in enumerate(written) if word[1]]


def _pieces(
    token: MultiwordToken, words: list[Entry], left_out: Counter[str]
) -> list[tuple[str, tuple[Analysis, ...]]]:
    """`don't` is `do` and `n't`, but `zum` is one piece, with no label."""
    ends = list(accumulate(len(form) for _, form, _ in words))
    joined = "".join(form for _, form, _ in words)
    if len(joined) != len(token.form) or joined.lower() != token.form.lower():
        left_out["words that a contraction spells otherwise, as 'zum' does 'zu dem'"] += len(words)
        return [(token.form, ())]
    return [
        (token.form[end - len(form) : end], analyses)
        for (_, form, analyses), end in zip(words, ends, strict=True)
    ]


def build_sentence_task(splits: list[list[Token]], task: str, suite: str, seed: int) -> Task:
    agreed = cache(lambda analyses: agreed_label(analyses, task))
    candidates = (
        [
            (sentence, position, label)
            for sentence, position, form, analyses in tokens
            if (label := length_label(len(form)) if task == "word-length" else agreed(analyses))
        ]
        for tokens in splits
    )
    return make_task(
        task, suite, sample(candidates, Chance(task, seed)), InputType.WORD_IN_SENTENCE
    )
