"""The tiny archives that `make oracle` writes, and ways to change them."""

import json
import tarfile
from pathlib import Path

import numpy as np
import torch

import probing
from probing_data.task import InSentence
from tests.oracle.text import ASKED_SENTENCES, WORDS

ARCHIVES = Path(__file__).parent / "archives"
TAGGER, CLASSIFIER = "elmo_crf_tagger_2.10.1", "cnn_classifier_2.10.1"
PARSER = "mismatched_bert_parser_2.10.1"


def in_context(sentences):
    return [InSentence(text, n) for text in sentences for n in range(len(text.split(" ")))]


TARGETS = [*WORDS, *in_context(ASKED_SENTENCES)]  # the rows of a reference


def archive(name):
    return ARCHIVES / name / "model.tar.gz"


def reference(name):
    return np.load(ARCHIVES / name / "reference.npz")


def untar(path, folder):
    with tarfile.open(path) as packed:
        packed.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        packed.extractall(folder)
    return folder


def unpack(name, parent, changes=None):
    """`changes` maps dotted keys of the config to their new values. None leaves one out."""
    folder = untar(archive(name), parent / "model")
    config = json.loads((folder / "config.json").read_text())
    for key, value in (changes or {}).items():
        *above, last = key.split(".")
        section = config
        for part in above:
            section = section[part]
        section[last] = value
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def change_weights(folder, change):
    weights = torch.load(folder / "weights.th", weights_only=True)
    change(weights)
    torch.save(weights, folder / "weights.th")


def embed_all(model, targets=TARGETS, **options):
    """The vectors of every layer, what was found, and the notices."""
    notices = []
    names = [layer.name for layer in probing.layers(model)]
    vectors = probing.embed(model, targets, layers=names, on_notice=notices.append, **options)
    return vectors, vectors.pop("found"), notices


def assert_same(vectors, expected):
    for layer, matrix in vectors.items():
        np.testing.assert_allclose(matrix, expected[layer], rtol=0, atol=1e-4, err_msg=layer)


def text_of(notices, kind):
    return " ".join(notice.text for notice in notices if notice.kind == kind)
