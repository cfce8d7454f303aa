"""The sentence CNN of an AllenNLP classifier, on a corpus."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from probing.arrays import Floats
from probing.schema import Notice
from probing.sources.allennlp.convolution import Cnn
from probing.sources.allennlp.feedforward import linear
from probing.sources.allennlp.network import Network, Step
from probing.sources.allennlp.parts import chain
from probing.sources.allennlp.source import AllenNlp
from probing.sources.allennlp.tokens import tokenizer_config
from probing.sources.neural.batching import equal_length_batches
from probing.sources.neural.weights import fingerprint
from probing.units.activations import (
    Activations,
    ActivationSource,
    Pooled,
    UnitSet,
    coverage_notices,
)
from probing_data.corpus import Corpus
from probing_data.corpus.words import WORD
from probing_data.errors import InputError
from probing_data.progress import Progress

ENCODER, OUTPUT = "_seq2vec_encoder", "_classification_layer"
BATCH_TOKENS = 4096
UNSPACED = re.compile(r"\S+")


def sentence_cnn(name: str, network: Network) -> tuple[Step, Cnn]:
    step = next((step for step in network.steps if step.name == ENCODER), None)
    if step is None or not isinstance(cnn := step.part.run, Cnn):
        raise InputError(
            f"{name} is not a classifier with a CNN over the sentence. Explain its "
            "layers on a probing task instead: give a language and a task."
        )
    return step, cnn


class AllenNlpOnCorpus(ActivationSource):
    """N-grams are quoted in the model's own tokens, with any that its reader adds."""

    token = UNSPACED

    def __init__(self, source: AllenNlp, corpus: Corpus) -> None:
        self.network = network = source.network()
        self.archive = source.archive
        self.step, self.cnn = sentence_cnn(source.name, network)
        splitter = tokenizer_config(self.archive)
        kinds = {splitter.type(), splitter["word_splitter"].type()}
        self.word = UNSPACED if kinds & {"whitespace", "just_spaces"} else WORD
        self.text = replace(corpus, sentences=self._tokenised(corpus.sentences))
        self.fingerprint = fingerprint(network.root.weights)
        self.record = {"corpus": corpus.record()}
        self.sets = [
            UnitSet(f"conv_layer_{index}", ENCODER, len(each.weight), 0, each.window - 1)
            for index, each in enumerate(self.cnn.convolutions)
        ]
        self.notices = network.notices + self._coverage()
        if self.step.below[0].name == "_seq2seq_encoder":
            text = (
                "The CNN reads the output of another encoder, so a kernel's activation also "
                "depends on words outside the n-gram that is marked."
            )
            self.notices += (Notice("wider-context", text),)

    def activations(self, progress: Progress) -> Iterator[Activations]:
        done = 0
        for rows, inputs in self._inputs(self.text.sentences):
            progress("Running the model over the corpus", done / len(self.text.sentences))
            done += len(rows)
            for units, convolution in zip(self.sets, self.cnn.convolutions, strict=True):
                # Before 1.0, AllenNLP counted the windows that reach into the padding.
                padded = pad(inputs, (0, 0, 0, units.after if self.archive.before_1_0 else 0))
                if (places := padded.shape[1] - units.after) > 0:
                    values = convolution.feature_map(padded).transpose(1, 2).flatten(0, 1).numpy()
                    where = np.repeat(rows, places), np.tile(np.arange(places), len(rows))
                    yield Activations(units.name, values, *where)

    def on(self, corpus: Corpus) -> ActivationSource:
        other = copy(self)
        other.text = replace(corpus, sentences=self._tokenised(corpus.sentences))
        return other

    def pooled(self, sentences: Sequence[str]) -> Pooled | None:
        if self.network.left_out or not self.network.root.has(f"{OUTPUT}.weight"):
            return None
        width = sum(units.width for units in self.sets)
        maxima = replace(self.cnn, above=chain([], width))
        features = np.zeros((len(sentences), width), dtype=np.float32)
        for rows, inputs in self._inputs(self._tokenised(sentences)):
            features[rows] = maxima(inputs)[:, 0].numpy()
        above = self.network.steps[self.network.steps.index(self.step) :]
        output = linear(self.network.root.at(OUTPUT), above[-1].part.width)

        def classify(features: Floats) -> Floats:
            values = self.cnn.above.run(torch.from_numpy(features)[:, None])
            for step in above[1:]:
                values = step.part.run(values)  # type: ignore[arg-type]
            return output.run(values)[:, 0].numpy()

        namespace = self.archive.config["model"].get("label_namespace", "labels")
        labels = self.archive.vocabulary_lines(namespace)
        return Pooled([units.name for units in self.sets], features, classify, labels)

    def _tokenised(self, sentences: Sequence[str]) -> list[str]:
        tokenize = self.network.tokenize
        return [" ".join(tokenize(self.word.findall(each)).texts) for each in sentences]

    def _inputs(self, sentences: Sequence[str]) -> Iterator[tuple[list[int], Tensor]]:
        below = self.step.below[0].name
        lengths = [sentence.count(" ") + 1 for sentence in sentences]
        for rows in equal_length_batches(lengths, BATCH_TOKENS):
            tokens = [sentences[row].split(" ") for row in rows]
            with torch.no_grad():
                inputs = self.network.run(tokens, [below])[below]
            yield rows, inputs

    def _coverage(self) -> tuple[Notice, ...]:
        counts = Counter(token for each in self.text.sentences for token in each.split(" "))
        embedders = self.network.embedders.values()
        known = [n for token, n in counts.items() if any(each.knows(token) for each in embedders)]
        return coverage_notices(self.text.name, sum(known), counts.total())
