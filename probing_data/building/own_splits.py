"""Keeping the splits that a treebank comes in, which its files' names give."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from probing_data.building.conllu import Sentence
from probing_data.chance import lot
from probing_data.errors import InputError
from probing_data.remedies import Remedy
from probing_data.task import SIZES, SPLITS

SPLIT_IN_NAME = re.compile(
    r"(?<![^\W_])(?:(?P<train>train(?:ing)?)|(?P<dev>dev(?:elopment)?|val(?:id(?:ation)?)?)"
    r"|(?P<test>test(?:ing)?))(?![^\W_])",
    re.IGNORECASE,
)
DEV_SHARE = SIZES[1] / (SIZES[0] + SIZES[1])  # of the training sentences, if there is no dev file
SHOWN_FILES = 3
_OR_POOL = f"or have the sentences split for you, {Remedy.POOL_SPLITS}"


class OwnSplits(NamedTuple):
    sentences: list[list[Sentence]]  # train, dev and test
    note: str


def own_splits(sentences: Sequence[Sentence], seed: int) -> OwnSplits:
    split_of = splits_of_files(sentences)
    if unnamed := [file for file, split in split_of.items() if not split]:
        raise InputError(
            f"The treebank's own splits cannot be kept: the name of {_listed(unnamed)} does not "
            f"say train, dev or test. Name each file as in xx-ud-train.conllu, {_OR_POOL}."
        )
    files = {name: [file for file in split_of if split_of[file] == name] for name in SPLITS}
    if missing := [name for name in ("train", "test") if not files[name]]:
        raise InputError(
            f"The treebank's own splits cannot be kept: there is no {' or '.join(missing)} file, "
            f"only {_listed(split_of)}. Add what is missing, {_OR_POOL}."
        )
    train, dev, test = ([s for s in sentences if split_of[s.file] == name] for name in SPLITS)
    named = "; ".join(f"{name} from {_listed(files[name])}" for name in SPLITS if files[name])
    note = f"Kept the treebank's own splits: {named}."
    if not dev:
        whole, train = train, []
        for sentence in whole:
            (dev if lot(sentence.key, seed) < DEV_SHARE else train).append(sentence)
        note += f" It has no dev file, so {len(dev):,} of the training sentences are held out."
    return OwnSplits([train, dev, test], note)


def has_own_splits(sentences: Iterable[Sentence]) -> bool:
    """Whether every file's name says its split, and there are both train and test files."""
    splits = set(splits_of_files(sentences).values())
    return None not in splits and splits >= {"train", "test"}


def pooling_notes(sentences: Iterable[Sentence]) -> list[str]:
    """For files that seem to be splits, and were not used as such."""
    if len(set(splits_of_files(sentences).values()) - {None}) < 2:
        return []
    return ["The treebank's files were pooled and split afresh."]


def splits_of_files(sentences: Iterable[Sentence]) -> dict[str, str | None]:
    """By the last mark in each name, since a folder's name may have one too."""
    splits: dict[str, str | None] = dict.fromkeys(sentence.file for sentence in sentences)
    for file in splits:
        for mark in SPLIT_IN_NAME.finditer(file):
            splits[file] = mark.lastgroup
    return splits


def _listed(files: Iterable[str]) -> str:
    names = list(files)
    more = f" and {len(names) - SHOWN_FILES:,} more" if len(names) > SHOWN_FILES else ""
    return ", ".join(names[:SHOWN_FILES]) + more
