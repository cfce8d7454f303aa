"""The subjects of a treebank, each with the words that may agree with it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from probing_data.building.conllu import Sentence
from probing_data.building.sentence_tasks import as_written, why_left_out
from probing_data.building.trees import ROOT, NoTreeError, tree_of
from probing_data.minimal_pairs.agreement.words import NOUNS, VERBS, Features, agreed_features
from probing_data.spacing import spaced_tokens


class ParsedSentence:
    def __init__(self, sentence: Sentence) -> None:
        self.source = sentence
        self.words = sentence.words
        self.tree = tree_of(sentence)

    def features(self, word: int) -> Features:
        return agreed_features(self.words[word][2])

    def dependents(self, head: int, *relations: str) -> list[int]:
        return [
            word
            for word, node in enumerate(self.tree)
            if node.head == head and node.relation in relations
        ]

    def subtype(self, word: int) -> str:
        """`pass` for `nsubj:pass`."""
        return self.source.arcs[word][1].partition(":")[2]

    @cached_property
    def written(self) -> tuple[str, dict[int, tuple[int, int]]]:
        """The running text, and the characters of each word that has some of its own."""
        stored, pieces = as_written(self.source, Counter())
        text, spans = "", {}
        for token, (form, word) in zip(spaced_tokens(stored), pieces, strict=True):
            text += token
            if word is not None:
                spans[word] = len(text) - len(form), len(text)
        return text, spans

    @cached_property
    def bound(self) -> set[int]:
        """The words that are part of a multiword token."""
        tokens = self.source.multiword.items()
        return {word for start, token in tokens for word in range(start, start + token.size)}


@dataclass(frozen=True)
class Clause:
    sentence: ParsedSentence
    subject: int
    head: int  # the main verb, or a copula's predicate

    @cached_property
    def subject_features(self) -> Features:
        features = self.sentence.features(self.subject)
        return {"person": "Third", **features} if features["pos"] in NOUNS else features

    @property
    def is_main(self) -> bool:
        return self.sentence.tree[self.head].head == ROOT

    @property
    def is_complement(self) -> bool:
        """As `that he goes` is."""
        is_argument = self.sentence.tree[self.head].relation in {"ccomp", "csubj"}
        return is_argument and bool(self.sentence.dependents(self.head, "mark"))

    def verb(self, feature: str) -> int | None:
        """The first auxiliary, copula or verb that marks the feature, so none gives it away."""
        helpers = self.sentence.dependents(self.head, "aux", "cop")
        for word in sorted([self.head, *helpers]):
            if any(
                each.pos in VERBS and each.label(feature) for each in self.sentence.words[word][2]
            ):
                return word
        return None


def parse(sentences: Iterable[Sentence], left_out: Counter[str]) -> Iterator[ParsedSentence]:
    """Each distinct sentence that has a tree."""
    seen = set[str]()
    for sentence in sentences:
        if reason := why_left_out(sentence, seen):
            left_out[reason] += 1
        else:
            seen.add(sentence.key)
            try:
                yield ParsedSentence(sentence)
            except NoTreeError as fault:
                left_out[f"sentences with {fault}"] += 1


def clauses_of(sentence: ParsedSentence) -> Iterator[Clause]:
    for word, node in enumerate(sentence.tree):
        if node.relation == "nsubj" and node.head != ROOT:
            yield Clause(sentence, word, node.head)
