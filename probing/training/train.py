"""From a corpus to a trained TextCNN. The page, the API and the command call `train_textcnn`."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from probing.metrics.statistics import wilson_interval
from probing.schema import Notice
from probing.sources.textcnn.storage import to_bytes
from probing.spec import Options
from probing.textcnn.layout import EMBEDDING
from probing.textcnn.network import Origin, TextCnn
from probing.textcnn.settings import Settings
from probing.textcnn.vocabulary import Vocabulary
from probing.training.fitting import EncodedRows, Epoch, fit, initial_weights
from probing.training.pretrained import PretrainedVectors, read_pretrained
from probing.training.splitting import Splits, split_corpus
from probing.version import __version__
from probing_data.corpus import Corpus, CorpusLike, as_corpus
from probing_data.files import write_file
from probing_data.progress import Progress, portion, silent
from probing_data.tables import Columns


@dataclass(frozen=True)
class Training:
    model: TextCnn
    settings: Settings
    splits: Splits
    curve: list[Epoch]
    best: Epoch  # the one whose model this is
    correct: int  # test rows
    vectors: dict[str, Any] | None  # a record of the pretrained ones
    notices: tuple[Notice, ...]

    @property
    def test_accuracy(self) -> float:
        return self.correct / len(self.splits.test.labels)

    def save_model(self, path: str | os.PathLike[str]) -> None:
        """Write the model to `path`, as one safetensors file."""
        write_file(path, to_bytes(self.model))

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": 1,
            "version": __version__,
            "test_accuracy": self.test_accuracy,
            "interval": wilson_interval(self.correct, len(self.splits.test.labels)),
            "majority": self.splits.majority,
            "held_out_accuracy": self.best.held_out_accuracy,
            "best_epoch": self.best.epoch,
            "curve": [vars(epoch) for epoch in self.curve],
            **vars(self.settings),
            "labels": self.model.labels,
            "words": len(self.model.vocabulary.words),
            "fingerprint": self.model.fingerprint,
            "vectors": self.vectors,
            **self.splits.record(),
            "notices": [vars(notice) for notice in self.notices],
        }


def train_textcnn(
    corpus: CorpusLike,
    test: CorpusLike | None = None,
    *,
    columns: Columns | None = None,
    vectors: Any = None,
    member: str | None = None,
    progress: Progress = silent,
    on_epoch: Callable[[Epoch], None] = lambda epoch: None,
    **choices: int,
) -> Training:
    """Train on `corpus`, and score on `test`; without it, on a tenth that is set aside.

    `columns` gives the roles of a table's columns. `vectors`, anything that `probe` takes as a
    model, starts the embedding, and `member` picks its file in an archive or folder. `progress` is
    called with each step and the share done, and `on_epoch` with each epoch's scores. `choices` are
    the fields of `Settings`, such as `seed`. Bad input raises `InputError`.
    """
    settings = Settings(**choices)
    progress("Reading the corpus", 0)
    given = as_corpus(corpus, columns)
    labels = sorted(set(given.labels))
    splits = split_corpus(given, as_corpus(test, columns, labels) if test else None, settings.seed)
    vocabulary = Vocabulary.of(splits.train.sentences)

    pretrained, start = None, 0.0
    if vectors is not None:
        start = 0.2
        reading = portion(progress, 0, start)
        pretrained = read_pretrained(vectors, vocabulary, Options(member=member), reading)
        settings = replace(settings, dimensions=pretrained.vectors.shape[1])
    rng = np.random.default_rng(settings.seed)
    model = TextCnn(
        vocabulary, labels, initial_weights(len(vocabulary), len(labels), settings, rng)
    )
    if pretrained:
        pretrained.fill(model.weights[EMBEDDING])

    train, held_out = (_encoded(model, rows) for rows in (splits.train, splits.held_out))
    # The matrices are too small to share out, and a seed must not depend on the number of cores.
    with threadpool_limits(1, "blas"):
        training = portion(progress, start, 1)
        model, best, curve = fit(model, train, held_out, settings, rng, training, on_epoch)
        predictions = model.predict(splits.test.sentences)
    origin = Origin(given.record()["checksum"], settings.seed, splits.test_is_given)
    model = replace(model, origin=origin)
    correct = sum(map(str.__eq__, predictions, splits.test.labels))
    notices = splits.notices + (pretrained.notices if pretrained else ())
    return Training(model, settings, splits, curve, best, correct, _record(pretrained), notices)


def _encoded(model: TextCnn, rows: Corpus) -> EncodedRows:
    numbers = {label: number for number, label in enumerate(model.labels)}
    labels = np.array([numbers[label] for label in rows.labels])
    return EncodedRows(list(map(model.vocabulary.ids, rows.sentences)), labels)


def _record(pretrained: PretrainedVectors | None) -> dict[str, Any] | None:
    if pretrained is None:
        return None
    coverage = float(pretrained.found.mean())
    return {"name": pretrained.name, "fingerprint": pretrained.fingerprint, "coverage": coverage}
