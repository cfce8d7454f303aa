"""What a TextCNN's layers make of words and sentences, for probing."""

from collections.abc import Mapping, Sequence

import numpy as np

from probing.arrays import Flags, Floats
from probing.sources.neural.batching import group_by_sentence
from probing.sources.pooling import Pool
from probing.textcnn.batch import batches
from probing.textcnn.layout import EMBEDDING
from probing.textcnn.network import TextCnn
from probing.textcnn.vocabulary import UNKNOWN
from probing_data.progress import Progress
from probing_data.task import Target, WholeSentence


def word_vectors(
    model: TextCnn, targets: Sequence[Target], widths: Mapping[str, int], progress: Progress
) -> tuple[dict[str, Floats], Flags]:
    """Return the vectors of `targets` in `model`, and whether it knows each.

    `widths` gives the layers to read and the width of each, and `progress` is told of each batch. A
    word's vector is the mean over its tokens, of which it nearly always has one. So is a
    sentence's, which is known if any of its tokens is.
    """
    vectors = {name: np.zeros((len(targets), width), np.float32) for name, width in widths.items()}
    found = np.zeros(len(targets), dtype=np.bool_)
    sentences = group_by_sentence(targets, lambda text: [text])  # the vocabulary cuts it
    is_sentence = np.array([isinstance(target, WholeSentence) for target in targets], np.bool_)
    words = [[model.vocabulary.ids(word) for word in each.words] for each in sentences]
    for first, batch in batches(map(np.concatenate, words)):
        progress("Running the TextCNN", first / len(sentences))
        outputs = {EMBEDDING: model.weights[EMBEDDING][batch.ids], **model.activations(batch)}
        last = first + len(batch.starts)
        lengths = np.array([len(ids) for each in words[first:last] for ids in each])
        starts = np.cumsum(lengths) - lengths
        rows, wanted, earlier = [], [], 0
        for sentence in sentences[first:last]:
            rows += sentence.rows
            wanted += [earlier + (position or 0) for position in sentence.positions]
            earlier += len(sentence.words)
        known = np.add.reduceat(batch.ids != UNKNOWN, starts, dtype=np.intp)[wanted]
        found[rows] = np.where(is_sentence[rows], known > 0, known == lengths[wanted])
        pool = Pool(map(range, starts[wanted], (starts + lengths)[wanted]))
        for name, layer in vectors.items():
            layer[rows] = pool(outputs[name][pool.positions])
    return vectors, found
