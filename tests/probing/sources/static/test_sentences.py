"""A sentence is the mean of its known words."""

import numpy as np
import pytest

import probing
from probing.results.verdicts import Grade, grade
from probing.sources.static.sentences import words_of
from probing.sources.static.sieve import make_sieve
from probing_data.task import WholeSentence

TABLE = {"the": [1, 0], "cat": [0, 4], "sat": [2, 2], ".": [8, 8]}


def test_the_mean_is_over_the_known_tokens():
    notices, texts = [], ["The cat purred.", "the the cat", "dogs bark", ""]
    arrays = probing.embed(TABLE, texts, sentences=True, on_notice=notices.append)
    np.testing.assert_allclose(arrays["vectors"], [[3, 4], [2 / 3, 4 / 3], [0, 0], [0, 0]])
    assert arrays["found"].tolist() == [True, True, False, False]
    assert ["6 of the sentences' 9 tokens (66.6%)" in each.text for each in notices] == [True]


def test_subwords_count_in_the_mean_but_not_as_known():
    gensim = pytest.importorskip("gensim")
    model = gensim.models.FastText([list(TABLE)], vector_size=4, min_count=1, bucket=50, workers=1)
    arrays = probing.embed(model, ["the cats", "dogs bark"], sentences=True, on_notice=id)
    expected = [model.wv[["the", "cats"]].mean(0), model.wv[["dogs", "bark"]].mean(0)]
    np.testing.assert_allclose(arrays["vectors"], expected, atol=1e-6)
    assert arrays["found"].tolist() == [True, False]


def test_a_function_gets_the_sentence():
    arrays = probing.embed(lambda text: [len(text), 1], ["the cat sat."], sentences=True)
    assert arrays["vectors"].tolist() == [[12, 1]]


def test_the_sieve_keeps_every_word():
    sieve = make_sieve(words_of(WholeSentence("The cat, too.")), 100)
    kept = {
        word.translate(str.maketrans(sieve.letters)) for word in ("the", "cat", ",", "too", ".")
    }
    assert set(sieve.words) == kept


@pytest.mark.parametrize("width", [50, 1000])
@pytest.mark.parametrize("told_by", ["words", "length", "nothing"])
def test_noise_is_not_encoded(tmp_path, width, told_by):
    rng, rows = np.random.default_rng(0), ["sentence\tlabel\n"]
    words = [f"w{number}" for number in range(300)]
    for _ in range(1200):
        drawn = rng.integers(len(words), size=rng.integers(4, 14))
        signal = {"words": (drawn < 25).any(), "length": len(drawn) > 8}
        label = signal.get(told_by, rng.random() < 0.5)
        rows.append(f"{' '.join(words[at] for at in drawn)}\t{label}\n")
    (tmp_path / "task.tsv").write_text("".join(rows))
    noise = dict(zip(words, rng.normal(size=(len(words), width)), strict=True))
    report = probing.probe(noise, "en", task_dirs=tmp_path / "task.tsv")
    assert grade(report.scores[0], report) >= Grade.MOSTLY_EXPLAINED
