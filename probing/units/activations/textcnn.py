"""The six kernel sets of a TextCNN, on a corpus."""

from collections.abc import Iterator, Sequence
from functools import partial

from probing.textcnn.batch import batches, reach
from probing.textcnn.layout import KERNEL_SETS, POOLED_SETS
from probing.textcnn.network import TextCnn, classify
from probing.textcnn.vocabulary import UNKNOWN
from probing.training.splitting import untrained_rows
from probing.units.activations import (
    Activations,
    ActivationSource,
    Pooled,
    UnitSet,
    coverage_notices,
)
from probing_data.corpus import Corpus
from probing_data.progress import Progress


class TextCnnOnCorpus(ActivationSource):
    def __init__(self, model: TextCnn, corpus: Corpus) -> None:
        self.model = model
        self.text = corpus
        self.token = model.vocabulary.pattern
        self.fingerprint = model.fingerprint
        self.record = {"corpus": corpus.record()}
        self.sets = [
            UnitSet(
                name,
                f"L{depth}",
                len(model.weights[f"{name}.bias"]),
                *(depth * tokens for tokens in reach(window)),
            )
            for name, (depth, window) in KERNEL_SETS.items()
        ]

    def activations(self, progress: Progress) -> Iterator[Activations]:
        known = tokens = 0
        for first, batch in batches(map(self.model.vocabulary.ids, self.text.sentences)):
            progress("Running the model over the corpus", first / len(self.text.sentences))
            known += int((batch.ids != UNKNOWN).sum())
            tokens += len(batch.ids)
            for name, values in self.model.activations(batch).items():
                yield Activations(name, values, first + batch.sentences, batch.places)
        self.notices = coverage_notices(self.text.name, known, tokens)

    def on(self, corpus: Corpus) -> ActivationSource:
        return TextCnnOnCorpus(self.model, corpus)

    def set_aside(self) -> Corpus | None:
        origin = self.model.origin
        if origin is None or origin.checksum != self.record["corpus"]["checksum"]:
            return None
        return untrained_rows(self.text, origin)

    def was_trained_on(self, corpus: Corpus) -> bool:
        origin = self.model.origin
        return origin is not None and origin.checksum == corpus.record()["checksum"]

    def pooled(self, sentences: Sequence[str]) -> Pooled:
        model = self.model
        features = model.features(map(model.vocabulary.ids, sentences))
        return Pooled(POOLED_SETS, features, partial(classify, model.weights), model.labels)
