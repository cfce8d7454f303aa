import shlex
import zlib

import numpy as np
import pytest
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer

import probing
from probing.baselines.of_task import TaskBaselines
from probing.baselines.spelling import ngram_counts
from probing.probes.examples import encode_tasks
from probing.sources.static.source import StaticSource
from probing_data import SUITES, load_tasks
from tests.probing.made_up import blobs, table_of, write_task, write_vectors

GERMAN = {
    "case": 0.81, "feature-count": 0.75, "mood": 0.66, "number": 0.77, "odd-feature": 0.43,
    "person": 0.73, "pos": 0.74, "pseudoword": 0.97, "shared-feature": 0.76, "tense": 0.83,
    "word-length": 0.57,
}  # fmt: skip


def noise(word, dimensions=20):
    return np.random.default_rng(zlib.crc32(word.encode())).normal(size=dimensions)


def test_german_from_one_pass_over_the_file(german_vectors, monkeypatch):
    passes, extract = [], StaticSource.embed
    monkeypatch.setattr(StaticSource, "embed", lambda *given: passes.append(1) or extract(*given))
    report = probing.probe(german_vectors, "de")
    assert {s.task: s.accuracy for s in report.scores} == pytest.approx(GERMAN, abs=0.012)
    assert len(passes) == 1
    assert "Mostly explained by the vocabulary baseline: Pseudoword." in report.summary()
    assert any(line.startswith("Coverage is a real limit on Case") for line in report.summary())


def test_random_vectors_are_no_better_than_the_majority(shared):
    report = probing.probe(noise, "de", tasks="pseudoword,tense,case,word-length")
    assert all(s.coverage == 1 and s.accuracy < s.majority + 0.035 for s in report.scores)
    assert all(line.startswith(("Not clearly better", "Worse than")) for line in report.summary())
    # Not in the order of accuracy, nor of the request, so that any two charts can be compared.
    assert [task.id for task in report.tasks] == ["case", "tense", "word-length", "pseudoword"]


def test_arabic_is_not_dropped(shared):
    (task,) = load_tasks("ar", "case")[1]
    words = {word for split in task.splits for word in split.columns[0]}
    assert not all(map(str.isalpha, words))
    assert probing.probe({w: noise(w) for w in words}, "ar", tasks="case").scores[0].coverage == 1


def test_unknown_words_are_zero_and_the_first_spelling_counts(tmp_path):
    (tmp_path / "v.vec").write_text("a\u00a0b 1 2\nHaus 3 4\nHAUS 5 6\nHaus 7 8\nd'o 9 9\n")
    found = probing.embed(tmp_path / "v.vec", ["a\u00a0b", "Haus", "haus", "d'o", "x"])
    assert found["vectors"].tolist() == [[1, 2], [3, 4], [3, 4], [9, 9], [0, 0]]
    assert found["found"].tolist() == [True] * 4 + [False]


@pytest.mark.slow
def test_every_published_pair_runs(shared):
    scores = [
        score
        for language in SUITES["published"].offers()
        for score in probing.probe(lambda w: [len(w), ord(w[-1]) % 7], language).scores
    ]
    assert len(scores) == 218
    assert all(score.coverage == 1 and score.accuracy > 0 for score in scores)


def test_checkpoints_are_ordered_and_a_foreign_one_is_refused(tmp_path):
    vectors, labels = blobs()
    tasks = [write_task(tmp_path / "t", labels)]
    names = ("it's $(x).vec", "epoch10.vec", "epoch2.vec")
    model, *epochs = (write_vectors(tmp_path / name, table_of(vectors)) for name in names)
    report = probing.probe(model, "de", task_dirs=tasks, checkpoints=epochs)
    assert [each.name for each in report.checkpoints] == ["epoch2.vec", "epoch10.vec", "final"]
    assert shlex.split(report.command) == [
        *("linspector", "probe", names[0], "--language", "de"),
        *("--checkpoint", names[1], "--checkpoint", names[2], "--task-dir", "t"),
    ]
    with pytest.raises(probing.InputError, match=r"belongs to another model.*4 dimensions"):
        probing.probe(model, "de", task_dirs=tasks, checkpoints=[table_of(vectors[:, :4])])


def test_details_agree_with_scikit_learn(tmp_path):
    vectors, labels = blobs()
    labels[-3:] = [7, 8, 8]  # labels that training lacks
    task = write_task(tmp_path / "t", labels)
    report = probing.probe(table_of(vectors), "de", task_dirs=[task])
    (score,), details = report.scores, report.details["t"]
    cells = np.array(details.confusion)
    gold, answers = np.repeat(cells[:, :2], cells[:, 2], axis=0).T
    assert sorted(details.labels[label] for label in gold) == sorted(map(str, labels[400:]))
    assert score.accuracy == metrics.accuracy_score(gold, answers) == score.new_word_accuracy
    assert score.macro_f1 == pytest.approx(metrics.f1_score(gold, answers, average="macro"))
    expected = metrics.precision_recall_fscore_support(gold, answers, zero_division=0)
    ours = [(each.precision, each.recall, each.f1, each.rows) for each in details.classes]
    assert np.allclose(ours, np.transpose(expected))
    assert all(e.label == str(labels[int(e.text[1:])]) != e.answer for e in details.errors)
    assert len(details.map) == 100


def test_the_vocabulary_baseline_sees_only_what_is_known(tmp_path):
    vectors, labels = blobs(classes=2)
    known = {word: v for (word, v), y in zip(table_of(vectors).items(), labels, strict=True) if y}
    (score,) = probing.probe(known, "de", task_dirs=[write_task(tmp_path / "t", labels)]).scores
    assert score.vocabulary == 1 > score.majority


def test_ngrams_agree_with_scikit_learn():
    words = ["banana", "a", "ﬁn𝔞", "nan"]
    oracle = CountVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False)
    expected = oracle.fit([f"#{w}#" for w in words[:3]]).transform([f"#{w}#" for w in words])
    ours = ngram_counts(words, trained=3)
    assert sorted(ours.T.toarray().tolist()) == sorted(expected.T.toarray().tolist())


@pytest.mark.parametrize(
    ("suite", "task"),
    [("published", "shared-feature"), ("bundled", "case"), ("contextual", "case")],
)
def test_precomputed_baselines_are_what_the_code_gives(shared, suite, task):
    _, (task,) = encode_tasks(load_tasks("de", task, suite=suite)[1])
    afresh = TaskBaselines(task, afresh=True)
    for name in afresh.missing([100]):
        afresh.compute(name)
    assert TaskBaselines(task).at(100) == pytest.approx(afresh.at(100), abs=0.006)


@pytest.mark.slow
@pytest.mark.parametrize("suite", ["published", "bundled"])
def test_every_task_has_precomputed_baselines(shared, suite):
    for language in SUITES[suite].offers():
        for task in encode_tasks(load_tasks(language, suite=suite)[1])[1]:
            assert not TaskBaselines(task).missing([300]), "run scripts.make_baselines"
