"""Activations from anywhere, tasks in Python, and reports across training."""

from dataclasses import replace

import numpy as np
import pandas
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import probing
from linspector_web.pages.standalone import standalone_page
from probing import InputError
from tests.probing.made_up import blobs, table_of, write_task

SPLIT = ["train"] * 300 + ["dev"] * 100 + ["test"] * 100


def test_arrays_agree_with_scikit_learn():
    vectors, labels = blobs(classes=2)
    (score,) = probing.probe_arrays(vectors, labels, split=SPLIT).scores
    oracle = make_pipeline(StandardScaler(), LogisticRegression(C=2 / (score.l2 * 300), tol=1e-8))
    oracle.fit(vectors[:300], labels[:300])
    assert (score.task, score.accuracy) == ("task", oracle.score(vectors[400:], labels[400:]))
    margins = oracle.decision_function(vectors[400:])
    assert score.auroc == pytest.approx(roc_auc_score(labels[400:], margins), abs=1e-3)


def test_layers_of_arrays_give_a_whole_report(tmp_path):
    vectors, labels = blobs()
    layers = {0: blobs(seed=1)[0].astype("f2"), "top": vectors.tolist()}
    report = probing.probe_arrays(layers, pandas.Series(labels), analyses="all")
    assert report.tasks[0].rows == pytest.approx({"train": 350, "dev": 100, "test": 50}, abs=2)
    assert report.best_layers == {"task": ("top",)}
    assert report.summary()[0].startswith("Encoded")
    assert report.analyses == ("mdl", "erasure")
    assert "n-grams" not in report.methods()
    assert report.details["task"].errors[0].text.startswith("row ")
    report.save(saved := tmp_path / "r.json")
    assert probing.compare(saved, layers=["0", "top"]).differences[0].difference > 0.2
    assert "Accuracy</a> by task" in standalone_page(report)


@pytest.mark.parametrize("width", [50, 1000])
@pytest.mark.parametrize("labels", [np.repeat(["a", "b"], 250), np.linspace(0, 1, 500)])
def test_noise_encodes_nothing_even_where_the_rows_are_sorted(width, labels):
    noise = np.random.default_rng(width).standard_normal((500, width))
    assert probing.probe_arrays(noise, labels).summary()[0].startswith("Not clearly better")


def test_a_group_stays_in_one_split_and_widens_the_interval():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(200), 5)
    twins, labels = rng.standard_normal((200, 300))[groups], rng.integers(2, size=200)[groups]
    assert probing.probe_arrays(twins, labels).scores[0].accuracy > 0.95
    report = probing.probe_arrays(twins, labels, groups=groups)
    low, high = report.scores[0].interval
    assert low < 0.5 < high
    assert high - low > 0.3  # as for 20 rows, not for 100
    assert "bootstrap over groups" in report.methods()


VECTORS, LABELS = blobs()


@pytest.mark.parametrize(
    ("features", "labels", "options", "message"),
    [
        (VECTORS[:-1], LABELS, {}, "499 rows, and there are 500"),
        (VECTORS[:, None], LABELS, {}, r"shape \(500, 1, 8\). Pool"),
        (VECTORS[:, 0], LABELS, {}, "rows × dimensions"),
        ([[1, 2], [3]], LABELS, {}, "one array"),
        (None, LABELS, {}, "one array"),
        ("acts.npy", LABELS, {}, "one array"),
        (VECTORS * 1j, LABELS, {}, "real numbers"),
        (np.where(VECTORS > 4, np.nan, VECTORS), LABELS, {}, r"row \d+ has NaN"),
        ({}, LABELS, {}, "no features"),
        (VECTORS, None, {}, "must be a list"),
        (VECTORS, np.eye(3)[LABELS], {}, "one-hot"),
        (VECTORS, [None, *LABELS[1:]], {}, "row 0"),
        (VECTORS, np.zeros(500), {}, "two classes"),
        (VECTORS, np.arange(500), {}, "label.type"),
        (VECTORS, LABELS, {"split": SPLIT[1:]}, "499 in 'split'"),
        (VECTORS, LABELS, {"split": ["x", *SPLIT[1:]]}, "row 0"),
        (VECTORS, LABELS, {"groups": 3}, "must be a list"),
        (VECTORS, LABELS, {"label_type": "text"}, "class or number"),
    ],
)
def test_a_wrong_shape_or_type_is_an_input_error(features, labels, options, message):
    with pytest.raises(InputError, match=message):
        probing.probe_arrays(features, labels, **options)


def test_a_task_in_python_equals_its_file(tmp_path):
    table, words = table_of(VECTORS), [f"w{row}" for row in range(500)]
    expected = probing.probe(table, "de", task_dirs=[write_task(tmp_path / "task", LABELS)])
    columns = {"word": words, "label": LABELS, "split": SPLIT}
    frame = pandas.DataFrame(columns)
    for given in (frame, columns, frame.to_dict("records"), {"task": frame}):
        assert probing.probe(table, "de", tasks=given).scores == expected.scores
    rows = list(zip(words, LABELS, strict=True))
    both = probing.probe(table, "de", tasks={"a": rows, "b": frame[["word", "label"]]})
    assert both.tasks[0].checksum == both.tasks[1].checksum
    renamed = frame.rename(columns={"word": "Wort", "label": "Fall"})
    report = probing.probe(table, "de", tasks=renamed, text_column="Wort", label_column="Fall")
    assert report.scores == expected.scores


def test_reports_across_training_are_one_curve(tmp_path):
    noise = blobs(seed=1)[0]
    steps = {n: probing.probe_arrays(noise + n / 100 * VECTORS, LABELS) for n in (0, 20, 300)}
    report = probing.across_training(steps)
    curve = [report.score("task", checkpoint=f"step {n}").value for n in steps]
    assert curve == [each.scores[0].value for each in steps.values()]
    assert (report.final_epoch, report.score("task").value) == ("step 300", curve[-1])
    report.save(saved := tmp_path / "r.json")
    assert probing.compare(saved, checkpoints=["step 0", "final"]).differences[0].difference > 0.2
    with pytest.raises(InputError, match="differ in their tasks"):
        probing.across_training({**steps, 400: probing.probe_arrays(VECTORS, LABELS, seed=1)})


@pytest.mark.parametrize("on_numbers", [False, True])
def test_noise_in_a_few_groups_is_not_encoded(on_numbers):
    groups = np.repeat(np.arange(20), 30)
    for seed in range(20):
        rng = np.random.default_rng(seed)
        vectors = rng.normal(size=(20, 16))[groups] + 0.2 * rng.normal(size=(600, 16))
        numbers = rng.normal(size=20)[groups] + 0.1 * rng.normal(size=600)
        report = probing.probe_arrays(vectors, numbers if on_numbers else groups % 2, groups=groups)
        assert not report.summary()[0].startswith("Encoded")
    assert [notice.kind for notice in report.notices] == ["few-groups"]
    assert "one row for each group" in report.methods()


def test_memorising_repeated_vectors_is_not_encoding():
    rng = np.random.default_rng(0)
    rows = np.repeat(np.arange(60), 5)
    report = probing.probe_arrays(rng.normal(size=(60, 64))[rows], rng.choice([0, 1], 60)[rows])
    assert report.summary() == ["Not clearly better than the word-lookup baseline: task."]
    assert "identical vectors" in report.methods()


@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_the_scale_of_numbers_does_not_matter(scale):
    vectors, _ = blobs()
    numbers = (vectors[:, :1] + vectors[:, 1:2] ** 2).astype(float)
    plain, scaled = (
        probing.probe_arrays(vectors, numbers * by, split=SPLIT, label_type="number").scores[0]
        for by in (1, scale)
    )
    assert (scaled.value, scaled.r2) == pytest.approx((plain.value, plain.r2), abs=1e-4)


def test_numbers_on_arrays_are_described_without_words_or_classes():
    vectors, _ = blobs()
    report = probing.probe_arrays(vectors, vectors[:, 0])
    said = report.methods() + report.to_markdown() + probing.compare(report, report).methods()
    for untrue in ("word", "class", "accurac", "mcnemar", "coverage", "vocabulary"):
        assert untrue not in said.lower()


@pytest.mark.parametrize("wrong", [{"seed": None}, {"seed": 1.5}, {"analyses": 3}])
def test_an_option_of_the_wrong_type_is_refused(wrong):
    with pytest.raises(InputError, match="must be"):
        probing.probe_arrays(*blobs(), **wrong)


def test_unclear_labels_are_asked_about_in_the_terms_of_python():
    with pytest.raises(InputError, match=r'amounts\? Give label_type="class"'):
        probing.probe_arrays(blobs()[0], np.arange(500) % 100)


def test_a_curve_takes_steps_in_two_precisions_and_says_so():
    report = probing.probe_arrays(*blobs())
    early, late = (replace(report, precision=each) for each in ("bfloat16", "float32"))
    notice = probing.across_training({0: early, 5: late, 9: late}).notices[-1]
    assert "in bfloat16 at step 0, and in float32 at the other steps" in notice.text
    assert probing.across_training({5: late, 9: late}).notices == report.notices


def test_steps_and_seeds_may_be_numpy_integers(tmp_path):
    report = probing.probe_arrays(*blobs(), seed=np.int64(1))
    curve = probing.across_training(dict.fromkeys(np.arange(2), report))
    curve.save(tmp_path / "curve.json")
    assert [each.name for each in curve.checkpoints] == ["step 0", "step 1", "final"]
    for wrong in ([report], {1: report, 2: None}, {1: report, "step 1": report}):
        with pytest.raises(InputError, match="each step"):
            probing.across_training(wrong)


@pytest.mark.parametrize("form", [iter, lambda rows: np.array(rows)])
def test_rows_may_be_an_iterator_or_an_array(form):
    vectors, labels = blobs()
    model = table_of(vectors)
    rows = list(zip(model, map(str, labels), strict=True))
    given, plain = (probing.probe(model, "de", tasks=each) for each in (form(rows), rows))
    assert given.tasks == plain.tasks


def test_labels_may_be_collected_one_array_at_a_time():
    vectors, _ = blobs()
    collected, whole = (
        probing.probe_arrays(vectors, labels).tasks
        for labels in (list(map(np.array, vectors[:, 0])), vectors[:, 0])
    )
    assert collected == whole
