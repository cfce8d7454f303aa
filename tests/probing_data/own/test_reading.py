from contextlib import suppress
from unicodedata import normalize

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data import InputError, InSentence, read_own_tasks
from tests.probing_data.samples import ROWS, splits_of, task_folder, unimorph_rows, write

SENTENCES = [(f"Er sagte , {word} sei gut", "3", label) for word, label in ROWS]
NUMBERED = [(str(number), *row) for number, row in enumerate(ROWS)]


def read(*paths):
    (task,) = read_own_tasks(paths).tasks
    return task


def test_a_task_folder_is_read_as_it_is(tmp_path):
    task = read(task_folder(tmp_path / "endings"))
    assert (task.id, task.suite) == ("endings", "own")
    assert splits_of(task) == [ROWS[:120], ROWS[120:160], ROWS[160:]]


SAVED = {
    "commas": {"separator": ","},
    "spaces": {"separator": " "},
    "padded": {"separator": " , "},
    "excel": {"separator": ";", "encoding": "cp1252", "end": "\r\n", "top": "sep=;\r\n"},
    "unicode text": {"encoding": "utf-16", "end": "\t\t\r\n"},
    "blank rows": {"separator": ",", "end": "\n,\n\n"},
    "header": {"top": "WORD\tLabel\n"},
    "foreign header": {"top": "Wort\tKasus\n"},
    "title": {"top": "German endings\n"},
    "title and header": {"separator": ",", "top": "Endings, May 2026\n\nword,case\n"},
    "short title": {"top": "Endungen\nWort\tKasus\n"},
    "two headers": {"separator": ",", "top": "Endungen,\nWort,Kasus\n"},
    "label first": {"rows": [row[::-1] for row in ROWS], "top": "label\tword\n"},
    "pandas": {"rows": NUMBERED, "separator": ",", "top": ",word,label\n"},
    "numbered": {"rows": NUMBERED},
    "notes": {"rows": [(*ROWS[0], "sure?"), *ROWS[1:]], "top": "word\tlabel\tnotes\n"},
    "notes in German": {"rows": [(*ROWS[0], "?"), *ROWS[1:]], "top": "Wort\tKasus\tNotiz\n"},
    "label first, no header": {"rows": [row[::-1] for row in ROWS]},
    "pandas without names": {"separator": ",", "top": "0,1\n"},
    "joined files": {"top": "word\tlabel\nword\tlabel\n"},
    "decomposed": {"rows": [(normalize("NFD", word), label) for word, label in ROWS]},
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_how_a_file_was_saved_changes_nothing(tmp_path, saved):
    table = write(tmp_path / "a.csv", **{"rows": ROWS, **saved})
    assert read(table).checksum == read(write(tmp_path / "clean.tsv", ROWS)).checksum
    if saved.get("rows") is not NUMBERED:
        folder = task_folder(tmp_path / "a", **saved)
        assert read(folder).checksum == read(task_folder(tmp_path / "clean")).checksum


def test_a_workbook_equals_its_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Sentence", "Index", "Label"])
    for sentence, index, label in SENTENCES:
        book.active.append([sentence, int(index), label])
    book.save(tmp_path / "a.xlsx")
    task = read(tmp_path / "a.xlsx")
    assert task.checksum == read(write(tmp_path / "a.tsv", SENTENCES)).checksum
    assert isinstance(task.test.columns[0][0], InSentence)


@pytest.mark.parametrize(("index", "label"), [("3.0", "1.0"), ("3,00", "1,00"), ("3E+00", "1")])
def test_whole_numbers_may_be_written_as_decimals(tmp_path, index, label):
    clean = [(sentence, "3", str(number % 2)) for number, (sentence, _, _) in enumerate(SENTENCES)]
    saved = [(sentence, index, label if y == "1" else y) for sentence, _, y in clean[2:]]
    task = read(write(tmp_path / "a.tsv", clean[:2] + saved))
    assert task.in_context
    assert task.checksum == read(write(tmp_path / "clean.tsv", clean)).checksum


@pytest.mark.parametrize("first", [("word", "Dative"), ("label", "Dative"), ("None", "Rare")])
def test_a_first_row_that_only_looks_like_a_header_is_kept(tmp_path, first):
    assert splits_of(read(task_folder(tmp_path / "a", [first, *ROWS])))[0][0] == first


def test_no_row_above_a_false_header_is_lost(tmp_path):
    rows = [*ROWS[:3], ("text", "Rare"), *ROWS[3:]]
    assert splits_of(read(task_folder(tmp_path / "a", rows)))[0] == rows[:120]


def test_labels_may_be_called_word(tmp_path):
    rows = [(word, "word" if label == "Dative" else "nonword") for word, label in ROWS]
    assert splits_of(read(task_folder(tmp_path / "a", rows)))[0] == rows[:120]


def test_a_folder_may_hold_any_mix(tmp_path):
    for split in ("Train", "valid", "TEST"):
        write(tmp_path / f"verbs_{split}.csv", ROWS, ",")
    write(tmp_path / "nouns.txt", ROWS)
    write(tmp_path / "xx", unimorph_rows())
    task_folder(tmp_path / "more/endings")
    for junk in (".DS_Store", "README.md", "~$nouns.xlsx"):
        (tmp_path / junk).write_bytes(b"\0")
    built = read_own_tasks([tmp_path])
    assert {"verbs", "nouns", "endings", "case"} <= {task.id for task in built.tasks}
    assert "voice" in built.skipped


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("Haus",), *ROWS], "line 1: the label is missing"),
        ([*ROWS[:4], ("Haus",), *ROWS[4:]], "line 5: the label is missing"),
        ([*ROWS[:4], ("a", "b", "c"), *ROWS[4:]], "line 5: found 3 columns, expected 2"),
        ([*ROWS[:4], ("", "Dative"), *ROWS[4:]], "line 5: the text is missing"),
        ([*ROWS, ("Haus", "dative")], "line 181: the label 'dative' differs from 'Dative'"),
        ([*ROWS, ("Haus", "Dative.")], "line 181: the label 'Dative.' differs from 'Dative'"),
        ([*ROWS, ("Haus", "#N/A")], "line 181: the label is the spreadsheet error"),
        ([*ROWS, ("#NAME?", "Dative")], "line 181: the text is the spreadsheet error"),
        (ROWS[::2], "line 1: .* 'Genitive'. A task needs at least two classes"),
        ([*ROWS[:9], ("Haus", "Daitve"), *ROWS[9:]], r"too few rows .* 'Daitve' \(line 10\)"),
        ([("Wort", "Kasus"), *ROWS, ("Summe", "180")], "line 182: this looks like a total"),
        ([(word, word[::-1]) for word, _ in ROWS], ".* different labels in"),
        ([row[:1] for row in ROWS], "line 1: found 1 column"),
        ([*SENTENCES, ("Er ging", "2", "Dative")], "line 181: the index is '2', .* 0 to 1"),
        ([*SENTENCES, ("Er ging", "-1", "Dative")], "line 181: the index is '-1'"),
        ([("word", "lemma", "case"), *SENTENCES], "it is not clear what 'lemma' is for"),
        ([("word", "label")], "has no rows below its header"),
        (ROWS[:6], "has 6 rows"),
        ([], "is empty"),
    ],
)
def test_bad_tables_are_refused_by_file_and_line(tmp_path, rows, message):
    with pytest.raises(InputError, match=f"^mine.tsv[,:]? {message}"):
        read(write(tmp_path / "mine.tsv", rows))


def test_bad_folders_are_refused_without_their_path(tmp_path):
    def refusal(*paths):
        with pytest.raises(InputError) as caught:
            read_own_tasks(paths)
        assert str(tmp_path) not in str(caught.value)
        return str(caught.value)

    assert "holds no tasks" in refusal(tmp_path)
    assert "Could not read absent" in refusal(tmp_path / "absent")
    folder = task_folder(tmp_path / "a")
    assert "Two tasks are called 'a'" in refusal(folder, write(tmp_path / "b/a.csv", ROWS))
    write(folder / "dev.txt", SENTENCES)
    assert "dev.txt, line 1: the rows are of another shape" in refusal(folder)
    (folder / "test.txt").unlink()
    assert "with no test file" in refusal(folder)


cell = st.sampled_from(
    ["word", "label", "index", "sentence", "", "a b", "0", "1", "N;SG", '"', "x"]
)


@given(st.lists(st.lists(cell, max_size=4), max_size=6), st.sampled_from("\t,"), st.booleans())
def test_any_table_is_a_task_or_bad_input(tmp_path_factory, rows, separator, more):
    path = write(tmp_path_factory.getbasetemp() / "any.txt", rows + ROWS * more, separator)
    with suppress(InputError):
        assert all(split.labels for task in read_own_tasks([path]).tasks for split in task.splits)
