import hashlib
from collections import Counter

import pytest

import probing
from probing_data import SUITES, load_tasks
from probing_data.example import EXAMPLE_VECTORS
from probing_data.suites.bundled import FOLDER, credits
from probing_data.task import word_of
from tests.probing_data.samples import assert_disjoint, splits_of

OFFERS = SUITES["bundled"].offers()
# People compare scores, so these rows may change only on purpose, and with a new version.
CHECKSUMS = {"de": "d2d17e82e0184598", "en": "8f21769afc492b2f"}
ALL_CHECKSUMS = "21e7caaab044d839"


def digest(tasks):
    return hashlib.sha256("".join(task.checksum for task in tasks).encode()).hexdigest()[:16]


def test_the_suite_is_broad_and_small():
    spelling = {"word-length", "pseudoword"}
    assert sum(spelling <= set(tasks) for tasks in OFFERS.values()) >= 26
    assert sum(bool(set(tasks) - spelling) for tasks in OFFERS.values()) >= 19
    assert sum(map(len, OFFERS.values())) >= 150
    assert min(len(OFFERS["de"]), len(OFFERS["ru"])) >= 8
    assert set().union(*OFFERS.values()) >= set().union(*SUITES["published"].offers().values())
    assert sum(file.stat().st_size for file in FOLDER.rglob("*")) < 10e6
    assert EXAMPLE_VECTORS.stat().st_size < 4e6


def test_every_lexicon_has_its_credit():
    credited = {code for entry in credits().values() for code in entry["languages"]}
    assert credited == set(OFFERS) == {file.name[:2] for file in FOLDER.glob("*.tsv.xz")}
    assert "Apertium" in SUITES["bundled"].credit_for("ru")
    assert "GPL" in SUITES["bundled"].credit_for("ru")


@pytest.mark.parametrize("language", CHECKSUMS)
def test_the_rows_are_the_same_everywhere(language):
    assert digest(load_tasks(language, suite="bundled", seed=7)[1]) == CHECKSUMS[language]


def test_a_task_does_not_depend_on_the_others():
    (alone,) = load_tasks("hy", "pseudoword", suite="bundled")[1]
    assert alone in load_tasks("hy", suite="bundled")[1]


def test_german_labels_follow_german_grammar():
    case, gender = load_tasks("de", "case,gender", suite="bundled")[1]
    genders = Counter(label for word, label in splits_of(gender)[0] if word.endswith("ung"))
    assert genders["Feminine"] > 0.95 * genders.total()
    endings = Counter(word[-1] for word, label in splits_of(case)[0] if label == "Genitive")
    assert endings["s"] > 0.95 * endings.total()


def test_english_words_need_their_sentence():
    (task,) = load_tasks("en", "pos-in-sentence", suite="bundled")[1]
    assert_disjoint({row[0] for row in rows} for rows in splits_of(task))
    labelled = set(zip(map(word_of, task.train.columns[0]), task.train.labels, strict=True))
    assert sum(count > 1 for count in Counter(word for word, _ in labelled).values()) > 300


def test_the_example_gives_real_scores_with_no_network(monkeypatch, tmp_path):
    monkeypatch.setenv("LINSPECTOR_DATA_MIRROR", str(tmp_path / "nowhere"))
    report = probing.probe(EXAMPLE_VECTORS, "de", suite="bundled")
    assert (report.suite, len(report.scores)) == ("bundled", len(OFFERS["de"]))
    for task in ("case", "gender", "number", "tense", "pos"):
        assert report.score(task).coverage > 0.8
        assert report.score(task).accuracy > report.score(task).majority + 0.25


@pytest.mark.slow
def test_every_task_builds_and_leaks_nothing():
    everything = []
    for language in OFFERS:
        for task in load_tasks(language, suite="bundled")[1]:
            everything.append(task)
            assert len(task.test.labels) >= 100
            assert max(Counter(task.test.labels).values()) <= 0.75 * len(task.test.labels)
            texts = slice(1 if task.in_context else -1)
            assert_disjoint(
                {text for row in rows for text in row[texts]} for rows in splits_of(task)
            )
    assert digest(everything) == ALL_CHECKSUMS
