import numpy as np
import pytest

import probing
from probing.analyses.control import control_task
from probing.analyses.leace import fit_leace
from probing.probes.examples import encode_tasks
from probing_data import load_tasks
from tests.probing.made_up import blobs, numbered, table_of, write_task
from tests.probing.sources.neural import tiny


def test_erasure_removes_its_own_task_and_spares_an_unrelated_one(tmp_path):
    first, second = np.random.default_rng(0).random((2, 500)) < 0.3
    vectors = np.column_stack([first, second, blobs()[0]])
    tasks = [write_task(tmp_path / "a", first * 1), write_task(tmp_path / "b", second * 1)]
    report = probing.probe(table_of(vectors), "de", task_dirs=tasks, analyses="erasure")
    assert [score.accuracy for score in report.scores] == [1, 1]
    for cell in report.erasure:
        expected = report.score(cell.task).majority if cell.erased == cell.task else 1
        assert cell.accuracy == expected
    assert len(report.erasure) == 4


def test_the_eraser_is_the_closed_form_of_the_paper():
    from scipy.linalg import pinv, sqrtm

    vectors, labels = blobs()
    vectors *= np.arange(1, 9)
    x, z = vectors[:300] - vectors[:300].mean(0, dtype=float), np.eye(3)[labels[:300]]
    w = pinv(sqrtm(x.T @ x))
    cross = w @ x.T @ z
    expected = np.eye(8) - pinv(w) @ cross @ pinv(cross, rtol=1e-8) @ w
    assert fit_leace(vectors, numbered(labels)).projection() == pytest.approx(expected.T, abs=1e-5)


def test_description_length_is_short_only_for_what_is_encoded(tmp_path):
    vectors, labels = blobs()
    task = write_task(tmp_path / "t", labels)
    clear, blind = (
        probing.probe(table_of(each), "de", task_dirs=[task], analyses="mdl").scores[0].mdl
        for each in (np.eye(3)[labels], vectors[::-1])
    )
    assert blind.kbits == pytest.approx(0.3 * np.log2(3), rel=0.05)
    assert clear.compression > 10
    assert clear.curve[-1][1] < clear.curve[0][1]


def test_pair_features_and_control_on_german(german_vectors):
    asked = "pair-features,control,random-weights"
    report = probing.probe(german_vectors, "de", tasks="case,odd-feature", analyses=asked)
    case, odd = report.scores
    assert odd.pair_accuracy == pytest.approx(0.59, abs=0.02)
    assert odd.selectivity == odd.accuracy - odd.control_accuracy > 0.1
    assert case.control_accuracy is case.pair_accuracy is None
    assert report.analyses == ("control", "pair-features")
    assert "random-weights analysis was left out" in report.notices[-1].text


def test_a_control_gives_each_word_one_label(shared):
    _, (task,) = encode_tasks(load_tasks("de", "shared-feature")[1])
    control = control_task(task, 0)
    pairs = {pair for s in control.splits for pair in zip(s.targets[0], s.labels, strict=True)}
    assert len(pairs) == len(dict(pairs))
    assert np.mean(control.train.labels == task.train.labels) < 0.3


@pytest.mark.parametrize("kind", ["bert", "gpt2", "t5", "allennlp"])
def test_random_weights_are_seeded_and_not_the_model(kind, tmp_path, request):
    if kind == "allennlp":
        model = request.getfixturevalue("shared") / "allennlp/de_simple_tagger_2.10.1/model.tar.gz"
    else:
        tiny.save(model := tmp_path / "model", kind, seed=99)
    words = load_tasks("de", "case", suite="bundled")[1][0].train.columns[0]
    # Three files, since the seed would change the split of one table, and so every score.
    (task := tmp_path / "t").mkdir()
    for place, split in enumerate(("train", "dev", "test")):
        rows = "".join(f"{word}\t{word.endswith('n')}\n" for word in words[place:900:3])
        (task / f"{split}.txt").write_text(rows)
    first, again, other = (
        probing.probe(model, "de", task_dirs=[task], analyses="random-weights", seed=seed).scores
        for seed in (0, 0, 1)
    )
    assert first == again
    assert [score.accuracy for score in first] == [score.accuracy for score in other]
    assert [score.random_weights for score in first] != [score.random_weights for score in other]
    assert all(score.random_weights is not None for score in first)
    assert any(score.random_weights != score.accuracy for score in first)


def test_an_unknown_analysis_is_refused():
    with pytest.raises(probing.InputError, match="Unknown analysis 'mld'"):
        probing.probe({}, "de", analyses="mld")
