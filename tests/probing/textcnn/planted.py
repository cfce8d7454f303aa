"""A corpus in which one keyword gives each sentence its label, and a small model of it."""

import random
from functools import cache

import numpy as np
import torch

from benchmarks.baselines.textcnn import WINDOWS, PaddedTextCnn
from probing.training.train import train_textcnn
from probing_data.corpus import Corpus

KEYWORDS = {"fruit": "quince", "metal": "bismuth", "river": "orinoco"}


def planted_corpus(rows=600, seed=0):
    rng = random.Random(seed)
    labels = rng.choices(list(KEYWORDS), k=rows)
    sentences = []
    for label in labels:
        words = [f"w{rng.randrange(60)}" for _ in range(rng.randrange(10))]
        words.insert(rng.randint(0, len(words)), KEYWORDS[label])
        sentences.append(" ".join(words))
    return Corpus("planted", sentences, labels)


def write_corpus(path, corpus):
    rows = zip(corpus.labels, corpus.sentences, strict=True)
    path.write_text("".join(f"{label} {sentence}\n" for label, sentence in rows), "utf-8")
    return path


@cache
def planted_training():
    return train_textcnn(planted_corpus(), kernels=12, dimensions=16, epochs=8)


def in_torch(model):
    """The same weights in the padded PyTorch model, where id 0 is padding."""
    weights = {name: torch.tensor(weight) for name, weight in model.weights.items()}
    words, dimensions = weights["embedding"].shape
    state = {
        "embedding.weight": torch.cat([torch.zeros(1, dimensions), weights["embedding"]]),
        "output.weight": weights["output.weight"].T,
        "output.bias": weights["output.bias"],
    }
    for depth, layer in ((1, "first"), (2, "second")):
        for tower, window in enumerate(WINDOWS):
            state[f"{layer}.{tower}.weight"] = weights[f"L{depth}-{window}.weight"].permute(2, 0, 1)
            state[f"{layer}.{tower}.bias"] = weights[f"L{depth}-{window}.bias"]
    reference = PaddedTextCnn(words + 1, len(model.labels), dimensions, len(weights["L1-3.bias"]))
    reference.load_state_dict(state)
    return reference.eval()


def padded_ids(model, sentences):
    ids = [torch.tensor(model.vocabulary.ids(sentence) + 1) for sentence in sentences]
    return torch.nn.utils.rnn.pad_sequence(ids, batch_first=True)


def torch_activations(model, sentences):
    """Tokens × kernels for each set, the sentences end to end."""
    ids = padded_ids(model, sentences)
    with torch.no_grad():
        maps = in_torch(model).feature_maps(ids)
    return {name: np.array(each.transpose(1, 2)[ids > 0].tolist()) for name, each in maps.items()}
