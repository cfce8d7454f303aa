"""What the grammar says of one word, in terms that UniMorph and treebanks share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from probing_data.catalogue import in_task_order, read_catalogue

TAGS = read_catalogue("features")  # each task's labels, with their UniMorph and UD tags
# A possessor's tags follow a pattern, so they are not listed.
FEATURES = in_task_order({"possession", *(row["task"] for row in TAGS)} - {"pos"})
GRAMMAR_TASKS = (*FEATURES, "pos", "feature-count")
SENTENCE_TASKS = (*GRAMMAR_TASKS, "word-length")
WORD_TASKS = (*GRAMMAR_TASKS, "odd-feature", "shared-feature", "word-length", "pseudoword")
POSSESSOR_GENDER = "Gender[psor]"  # a feature that no task asks for
MAX_ALTERNATIVES = 64  # analyses for one bundle of tags
LENGTHS = ("up to 4", "5 to 8", "9 to 12", "13 to 16", "17 to 20", "over 20")


Features: TypeAlias = frozenset[tuple[str, str]]
"""Each feature with its value: those in FEATURES, and any others."""


class Analysis(NamedTuple):
    pos: str | None
    features: Features
    size: int  # how many tags the source gives, with the part of speech

    def label(self, task: str) -> str | None:
        if task == "pos":
            return self.pos
        if task == "feature-count":
            return str(self.size) if self.pos else None
        return next((value for feature, value in self.features if feature == task), None)


Entry: TypeAlias = tuple[str, str, tuple[Analysis, ...]]
"""A lemma, one of its forms, and what that form may be."""


@dataclass
class Entries:
    """Entries as columns."""

    lemmas: list[str] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    analyses: list[tuple[Analysis, ...]] = field(default_factory=list)

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Entries":
        return cls(*map(list, zip(*entries, strict=True)))

    def extend(self, other: "Entries") -> None:
        self.lemmas += other.lemmas
        self.forms += other.forms
        self.analyses += other.analyses


def agreed_label(analyses: Iterable[Analysis], task: str) -> str | None:
    """The label that every analysis gives; none for a word that is ambiguous or lacks it."""
    labels = {analysis.label(task) for analysis in analyses}
    return labels.pop() if len(labels) == 1 else None


def length_label(length: int) -> str:
    return LENGTHS[min((length - 1) // 4, len(LENGTHS) - 1)]
