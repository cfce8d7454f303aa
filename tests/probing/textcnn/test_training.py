from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from probing import InputError
from probing.sources.textcnn.storage import to_bytes
from probing.training.splitting import split_corpus
from probing.training.train import train_textcnn
from probing_data.corpus import Corpus
from tests.probing.textcnn.planted import KEYWORDS, planted_corpus, planted_training

SMALL = {"kernels": 4, "dimensions": 8, "epochs": 2}


def test_it_learns_a_keyword():
    training = planted_training()
    assert training.test_accuracy > 0.95
    assert training.model.predict(["w1 ORINOCO.", "quince"]) == ["river", "fruit"]


def test_the_seed_decides_the_model_and_the_test_rows_do_not():
    corpus = planted_corpus(100)
    first, again, other = (
        to_bytes(train_textcnn(corpus, planted_corpus(30, test), seed=seed, **SMALL).model)
        for seed, test in ((0, 1), (0, 2), (1, 1))
    )
    assert first == again != other


def test_it_stops_early_and_keeps_the_best_epoch():
    corpus = planted_corpus(200)
    noise = replace(corpus, labels=corpus.labels[::-1])
    training = train_textcnn(noise, **{**SMALL, "epochs": 50}, patience=2)
    assert len(training.curve) == training.best.epoch + 2
    held_out = training.splits.held_out
    accuracy = np.mean(np.array(training.model.predict(held_out.sentences)) == held_out.labels)
    assert accuracy == max(epoch.held_out_accuracy for epoch in training.curve)


def test_splits_keep_copies_together_and_labels_in_proportion():
    corpus = planted_corpus(1000)
    doubled = Corpus(
        "x", corpus.sentences + list(map(str.upper, corpus.sentences)), corpus.labels * 2
    )
    splits = split_corpus(doubled, None, 0)
    parts = splits.train, splits.held_out, splits.test
    distinct = [set(map(str.lower, part.sentences)) for part in parts]
    assert sum(map(len, distinct)) == len(set(corpus.sentences))
    assert sum(len(part.labels) for part in parts) == 2000
    assert distinct[2].isdisjoint(splits.analysed.sentences)
    label_of = dict(zip(corpus.sentences, corpus.labels, strict=True))
    tested = Counter(label_of[sentence] for sentence in distinct[2])
    for label, count in Counter(label_of.values()).items():
        assert abs(tested[label] - count / 10) <= 1


def test_doubtful_test_rows_are_pointed_out():
    corpus = planted_corpus(100)
    test = Corpus("test", corpus.sentences[:10], ["stone", *corpus.labels[1:10]])
    kinds = {notice.kind for notice in split_corpus(corpus, test, 0).notices}
    assert kinds == {"seen-test-rows", "unknown-labels"}


def test_pretrained_vectors_start_the_embedding(tmp_path):
    rng = np.random.default_rng(0)
    vectors = {word.title(): 50 * rng.normal(size=20) for word in KEYWORDS.values()}
    path = tmp_path / "three.vec"
    path.write_text("".join(f"{w} {' '.join(map(str, v))}\n" for w, v in vectors.items()))
    training = train_textcnn(planted_corpus(100), vectors=path, kernels=4, epochs=1)
    assert training.to_dict()["dimensions"] == 20
    assert [notice.kind for notice in training.notices] == ["low-coverage"]
    for word, vector in vectors.items():
        (row,) = training.model.weights["embedding"][training.model.vocabulary.ids(word)]
        assert np.corrcoef(row, vector)[0, 1] > 0.9


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (planted_corpus(12), {}, "at least 20"),
        (replace(planted_corpus(50), labels=["x"] * 50), {}, "at least two"),
        (planted_corpus(50), {"test": Corpus("t", ["w1"], ["0"])}, "none of the labels"),
        (planted_corpus(50), {"kernels": 10**6}, "kernels is 1000000"),
        (planted_corpus(50), {"seed": -1}, "seed is -1"),
    ],
)
def test_what_cannot_be_trained_is_refused(corpus, options, message):
    with pytest.raises(InputError, match=message):
        train_textcnn(corpus, **options)


@pytest.mark.slow
@pytest.mark.parametrize(("files", "least"), [("trec/{}.label", 0.87), ("sst2/{}.txt", 0.77)])
def test_real_corpora(shared, files, least):
    """One seed, with room for another machine's rounding. The findings have the means of five."""
    train, test = (shared / "corpora" / files.format(part) for part in ("train", "test"))
    assert train_textcnn(train, test).test_accuracy >= least
