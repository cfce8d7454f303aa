"""The in-sentence tasks."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from probing_data.building.analysis import Analysis, agreed_label, length_label
from probing_data.building.conllu import Sentence
from probing_data.building.sampling import sample, split_of
from probing_data.chance import Chance
from probing_data.rows import make_task
from probing_data.spelling import caseless
from probing_data.task import Task

MAX_TOKENS = 200


class Token(NamedTuple):
    sentence: str
    position: str
    form: str
    analyses: tuple[Analysis, ...]


def deal_tokens(sentences: Iterable[Sentence], seed: int) -> list[list[Token]]:
    """The tokens of each split, in random order. A sentence that is repeated counts once."""
    splits: list[list[Token]] = [[], [], []]
    seen = set()
    for sentence in sentences:
        pieces = [form.split() for _, form, _ in sentence]
        text = " ".join(piece for each in pieces for piece in each)
        if len(sentence) > MAX_TOKENS or (key := caseless(text)) in seen:
            continue
        seen.add(key)
        tokens, position = splits[split_of(key, seed)], 0
        for (_, _, analyses), each in zip(sentence, pieces, strict=True):
            # A form with a space in it takes several positions, so it cannot be a target.
            if len(each) == 1:
                tokens.append(Token(text, str(position), each[0], analyses))
            position += len(each)
    chance = Chance("tokens", seed)
    return [chance.shuffled(tokens) for tokens in splits]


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
    return make_task(task, suite, sample(candidates, Chance(task, seed)), in_context=True)
