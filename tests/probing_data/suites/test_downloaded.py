from probing_data import SUITES, load_tasks, read_own_tasks
from probing_data.task import word_of


def test_all_published_pairs_load(shared):
    pairs = 0
    for code in SUITES["published"].offers():
        for task in load_tasks(code)[1]:
            pairs += 1
            assert [len(split.labels) for split in task.splits] == [7000, 2000, 1000]
            assert len(task.train.columns) == (2 if task.id.endswith("-feature") else 1)
            assert SUITES["published"].is_ready(code, task.id)
    assert pairs == 218


def test_none_is_a_class(shared):
    assert "None" in load_tasks("de", "case")[1][0].test.labels


def test_contextual_rows_point_at_words(shared):
    (task,) = load_tasks("tr", "pos", suite="contextual")[1]
    assert task.in_context
    assert all(word_of(target) for target in task.test.columns[0])


def test_published_folders_read_the_same_as_own_tasks(shared):
    for suite, code, task, folder in (
        ("published", "de", "odd-feature", "data/OddFeat/german"),
        ("published", "qu", "person", "data/Person/quechua"),
        ("published", "ar", "word-length", "data/CharacterBin/arabic"),
        ("contextual", "de", "case", "data_contextual/Case/german"),
    ):
        (own,) = read_own_tasks([shared / "linspector/intrinsic" / folder]).tasks
        (published,) = load_tasks(code, task, suite=suite)[1]
        assert own.test.labels == published.test.labels
        assert own.checksum == published.checksum
