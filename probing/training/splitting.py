"""The rows that train a TextCNN, those that stop its training, and those that test it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from probing.schema import Notice
from probing.textcnn.network import Origin
from probing_data.chance import lot
from probing_data.corpus import Corpus, how_read
from probing_data.errors import InputError
from probing_data.task import SPLITS

SET_ASIDE = 0.1
MIN_SENTENCES = 20
LEAKY = 0.05  # a share of test rows that training has seen, above which the reader is told


@dataclass(frozen=True)
class Splits:
    whole: Corpus
    train: Corpus
    held_out: Corpus
    test: Corpus
    test_is_given: bool

    @property
    def analysed(self) -> Corpus:
        """All rows but the test rows, which must not choose the kernels that are removed."""
        if self.test_is_given and not self.whole.splits:
            return self.whole
        train, held_out = self.train, self.held_out
        sentences, labels = train.sentences + held_out.sentences, train.labels + held_out.labels
        return Corpus(train.name, sentences, labels, how_read=train.how_read)

    @property
    def majority(self) -> float:
        """The test accuracy of always answering the commonest training label."""
        ((commonest, _),) = Counter(self.train.labels).most_common(1)
        return self.test.labels.count(commonest) / len(self.test.labels)

    @property
    def notices(self) -> tuple[Notice, ...]:
        seen, labels = set(self.train.sentences), set(self.whole.labels)
        repeated = sum(sentence in seen for sentence in self.test.sentences)
        unknown = sum(label not in labels for label in self.test.labels)
        rows = f"of the {len(self.test.labels):,} test rows"
        notices = []
        if repeated > LEAKY * len(self.test.labels):
            text = f"{repeated:,} {rows} are training rows too, which flatters the test accuracy."
            notices.append(Notice("seen-test-rows", text))
        if unknown:
            text = f"{unknown:,} {rows} have a label that the corpus lacks, and count as wrong."
            notices.append(Notice("unknown-labels", text))
        return tuple(notices)

    def record(self) -> dict[str, Any]:
        parts = {"train": self.train, "held_out": self.held_out, "test": self.test}
        return {
            "corpus": self.whole.record(),
            "test": self.test.record() if self.test_is_given else None,
            "how_read": how_read(self.whole, self.test),
            "rows": {name: len(part.labels) for name, part in parts.items()},
        }


def split_corpus(corpus: Corpus, test: Corpus | None, seed: int) -> Splits:
    """Split `corpus` by its own marks, or else by `seed`. `test`, if given, is the test set."""
    labels = set(corpus.labels)
    if len(labels) < 2:
        raise InputError(
            f"Every row of {corpus.name} has the label '{labels.pop()}'. A classifier needs at "
            "least two. Start each line with its label, or name a table's columns."
        )
    if (distinct := len(set(map(str.lower, corpus.sentences)))) < MIN_SENTENCES:
        raise InputError(
            f"{corpus.name} has only {distinct} different sentences. "
            f"Training needs at least {MIN_SENTENCES}, and does well from a few thousand."
        )
    if test and labels.isdisjoint(test.labels):
        raise InputError(
            f"{test.name} has none of the labels of {corpus.name}: it has '{test.labels[0]}' where "
            f"that has '{corpus.labels[0]}'. Save both files in the same form."
        )
    rest, held_out, tested = (_marked(corpus, split) for split in SPLITS)
    if corpus.splits and not rest:
        raise InputError(f"The split column of {corpus.name} marks no row as train. Mark some.")
    rest, tested = rest or corpus, test or tested
    if not tested:
        rest, tested = _set_aside(rest, seed)
    if not held_out:
        rest, held_out = _set_aside(rest, seed)
    return Splits(corpus, rest, held_out, tested, test is not None)


def _marked(corpus: Corpus, split: str) -> Corpus | None:
    rows = [row for row, marked in enumerate(corpus.splits) if marked == split]
    return corpus.select(rows) if rows else None


def untrained_rows(corpus: Corpus, origin: Origin) -> Corpus | None:
    """Return the rows of `corpus` that the training in `origin` tested or stopped on."""
    test = corpus if origin.test_is_given else None  # any rows do: none is then set aside for it
    return new_rows(corpus, split_corpus(corpus, test, origin.seed).train)


def new_rows(rows: Corpus, known: Corpus) -> Corpus | None:
    """Return the `rows` whose sentence is not in `known`, or None if there are none."""
    seen = set(map(str.lower, known.sentences))
    new = [row for row, sentence in enumerate(rows.sentences) if sentence.lower() not in seen]
    return rows.select(new) if new else None


def _set_aside(corpus: Corpus, seed: int) -> tuple[Corpus, Corpus]:
    """Return the rest and a stratified tenth. Groups, or else copies, stay together."""
    keys = corpus.groups or [sentence.lower() for sentence in corpus.sentences]
    label_of = dict(zip(keys, corpus.labels, strict=True))
    by_label = defaultdict(list)
    for key in sorted(label_of, key=lambda key: lot(key, seed)):
        by_label[label_of[key]].append(key)
    in_order = [key for label in sorted(by_label) for key in by_label[label]]
    step = round(1 / SET_ASIDE)
    aside = set(in_order[step // 2 :: step])
    if not aside:
        raise InputError(
            f"{corpus.name} has too few different training sentences or groups to set a tenth "
            "aside. Add more, or mark the dev and test rows in a column 'split'."
        )
    parts: tuple[list[int], list[int]] = [], []
    for row, key in enumerate(keys):
        parts[key in aside].append(row)
    return corpus.select(parts[0]), corpus.select(parts[1])
