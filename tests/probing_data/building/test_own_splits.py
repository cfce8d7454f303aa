import pytest

from probing_data import InputError, build_tasks, read_own_tasks
from probing_data.task import SPLITS, tokens_of
from tests.probing_data.samples import STEMS, assert_disjoint, splits_of, unimorph_rows, write
from tests.probing_data.treebanks import treebank_rows, write_treebank


def in_files(folder, names=SPLITS):
    """Each file has nouns of its own."""
    return [
        write_treebank(folder / f"xx-ud-{name}.conllu", 150, number, STEMS[number::5])
        for number, name in enumerate(names)
    ]


def files_of(rows):
    """The numbers of the files whose nouns these rows have."""
    nouns = {word for row in rows for word in tokens_of(row[0])}
    return {number for number in range(5) if nouns.intersection(STEMS[number::5])}


def test_sentences_stay_in_their_files_in_any_order(tmp_path):
    files = in_files(tmp_path, ("train-a", "dev", "test", "train-b"))
    with files[2].open("a") as test:  # a training sentence again
        test.write(write(tmp_path / ".again", treebank_rows(1, 0, STEMS[::5])).read_text())
    built = build_tasks(sorted(files), contextual=True, keep_splits=True)
    assert {"pos", "dependency-relation", "tree-depth"} <= {task.id for task in built.tasks}
    for task in built.tasks:
        assert list(map(files_of, splits_of(task))) == [{0, 3}, {1}, {2}]
    assert "Left out: sentences that repeat an earlier one (1)." in built.notes
    assert "test from xx-ud-test.conllu" in built.notes[0]
    assert read_own_tasks([tmp_path], contextual=True, keep_splits=True).tasks == built.tasks


def test_a_word_comes_from_its_splits_file_and_its_lemma_from_no_earlier_one(shared):
    files = [shared / f"corpora/ud/wo_wtb-ud-{name}.conllu" for name in SPLITS]
    rows = [
        [row.split("\t") for row in file.read_text("utf-8").splitlines() if row[:1].isdigit()]
        for file in files
    ]
    tasks = {task.id: task for task in build_tasks(files, keep_splits=True).tasks}
    used = [{word for word, _ in split} for split in splits_of(tasks["word-length"])]
    for words, in_file in zip(used, rows, strict=True):
        assert words <= {row[1] for row in in_file}
    assert_disjoint({word.lower() for word in words} for words in used)
    assert_disjoint(
        {row[2].lower() for row in in_file if row[1] in words and row[1].islower()} - {"_"}
        for words, in_file in zip(used, rows, strict=True)
    )


def test_without_a_dev_file_some_training_sentences_are_held_out(tmp_path):
    files = in_files(tmp_path, ("train", "test"))
    built = build_tasks(files, contextual=True, keep_splits=True)
    splits = splits_of(built.tasks[-1])
    assert list(map(files_of, splits)) == [{0}, {0}, {1}]
    assert_disjoint({row[0] for row in rows} for rows in splits)
    held_out = len({row[0] for row in splits[1]})
    assert f"no dev file, so {held_out} of the training sentences" in built.notes[0]


@pytest.mark.parametrize("contextual", [False, True])
@pytest.mark.parametrize(
    ("names", "message"),
    [
        (("dev", "test"), "no train file, only xx-ud-dev.conllu, xx-ud-test.conllu"),
        (("dev",), "no train or test file"),
        (("train", "test", "contest"), "xx-ud-contest.conllu does not say train, dev or test"),
    ],
)
def test_splits_that_are_missing_or_unclear_are_refused(tmp_path, names, message, contextual):
    with pytest.raises(InputError, match=f"{message}.*without --keep-splits"):
        build_tasks(in_files(tmp_path, names), contextual=contextual, keep_splits=True)


def test_a_unimorph_file_has_no_splits_to_keep(tmp_path):
    with pytest.raises(InputError, match="only a treebank's splits"):
        build_tasks([write(tmp_path / "xx-train", unimorph_rows())], keep_splits=True)


@pytest.mark.parametrize(
    ("names", "options", "is_kept"),
    [
        (SPLITS, {"contextual": True}, True),
        (SPLITS, {"contextual": True, "keep_splits": False}, False),
        (("dev", "test"), {"contextual": True}, False),
        (("train", "test", "more"), {"contextual": True}, False),
    ],
)
def test_in_sentence_tasks_keep_the_splits_that_the_names_give(tmp_path, names, options, is_kept):
    built = build_tasks(in_files(tmp_path, names), **options)
    assert (files_of(splits_of(built.tasks[-1])[-1]) == {len(names) - 1}) == is_kept
    assert ("pooled and split afresh" in built.notes[0]) != is_kept


def test_tasks_of_single_words_pool_the_files(tmp_path):
    assert "pooled and split afresh" in build_tasks(in_files(tmp_path)).notes[0]
