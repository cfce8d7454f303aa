"""Starting a TextCNN's embedding from any model that Linspector reads."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from probing.arrays import Flags, Floats
from probing.pipeline.extract import extract
from probing.pipeline.request import choose_layers
from probing.schema import Notice
from probing.sources import open_source
from probing.spec import Options
from probing.textcnn.settings import LIMITS
from probing.textcnn.vocabulary import UNKNOWN, Vocabulary
from probing_data.errors import InputError
from probing_data.progress import Progress

LOW_COVERAGE = 0.5


@dataclass(frozen=True)
class PretrainedVectors:
    name: str
    fingerprint: str
    vectors: Floats  # of the vocabulary's words
    found: Flags
    notices: tuple[Notice, ...]

    def fill(self, embedding: Floats) -> None:
        """Copy the known vectors into `embedding`.

        They are scaled to the size of its random rows, so that one learning rate fits all.
        """
        known = self.vectors[self.found].astype(np.float64)
        scale = embedding.std() / (np.sqrt(np.mean(known**2)) or 1)
        embedding[UNKNOWN + 1 :][self.found] = known * scale


def read_pretrained(
    model: Any, vocabulary: Vocabulary, options: Options, progress: Progress
) -> PretrainedVectors:
    """Read the vectors of `vocabulary` from the lowest layer of `model`.

    `model` is anything that `probe` takes, `options` says how to open it, and `progress` follows
    the reading.
    """
    with ExitStack() as cleanup:
        source = open_source(model, options, cleanup)
        layer = choose_layers(source, None)[0]
        extraction, identity = extract(source, vocabulary.words, [layer], progress)
        vectors = np.array(extraction.vectors[layer])
    least, most = LIMITS["dimensions"]
    if not least <= vectors.shape[1] <= most:
        raise InputError(
            f"{source.name} has vectors of {vectors.shape[1]:,} dimensions, but a TextCNN takes "
            f"{least} to {most:,}. Use other vectors."
        )
    notices = extraction.notices
    if (share := extraction.found.mean()) < LOW_COVERAGE:
        text = (
            f"{source.name} knows only {share:.1%} of the corpus's distinct words; the others "
            "start from random vectors. Is it a model of the corpus's language?"
        )
        notices += (Notice("low-coverage", text),)
    return PretrainedVectors(source.name, identity.fingerprint, vectors, extraction.found, notices)
