import json
import pickle
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data import (
    ColumnQuestion,
    Columns,
    InputError,
    InputType,
    LabelType,
    load_tasks,
    read_own_tasks,
)
from probing_data.tables.labels import is_sheet_error
from tests.probing_data.samples import ROWS, assert_disjoint, splits_of, task_folder, write

COUNTED = [(word, str(37 * n % 1000), label) for n, (word, label) in enumerate(ROWS)]
PAIRS = [(word, f"{word}e", label) for word, label in ROWS]
SENTENCES = [(f"Das ist {word} gewesen", str(n % 4), label) for n, (word, label) in enumerate(ROWS)]
MARKS = ["train"] * 120 + ["Valid"] * 40 + ["test"] * 20


@pytest.fixture
def read(tmp_path):
    def read(header, rows, **columns):
        path = write(tmp_path / "t.tsv", [header.split(), *rows] if header else rows)
        (task,) = read_own_tasks([path], columns=Columns(**columns)).tasks
        return task

    return read


@pytest.mark.parametrize(
    ("header", "rows", "input_type"),
    [
        ("", ROWS, InputType.WORD),
        ("word count label", COUNTED, InputType.WORD),
        ("word idx label", [(w, str(n), y) for n, (w, y) in enumerate(ROWS)], InputType.WORD),
        ("", PAIRS, InputType.TWO_WORDS),
        ("word1 word2 label", PAIRS, InputType.TWO_WORDS),
        ("Wort1 Wort2 Kasus", PAIRS, InputType.TWO_WORDS),
        ("", SENTENCES, InputType.WORD_IN_SENTENCE),
        ("Satz Index Kasus", SENTENCES, InputType.WORD_IN_SENTENCE),
        ("text fold label", SENTENCES, InputType.SENTENCE),
        (
            "sentence index head label",
            [(s, i, "1", y) for s, i, y in SENTENCES],
            InputType.TWO_WORDS_IN_SENTENCE,
        ),
    ],
)
def test_a_task_declares_its_input(read, header, rows, input_type):
    task = read(header, rows)
    assert (task.input_type, task.label_type) == (input_type, LabelType.CLASS)
    assert {len(row) for row in splits_of(task)[0]} == {len(input_type.roles) + 1}


@pytest.mark.parametrize(
    ("header", "rows", "proposed"),
    [
        ("Wort Anzahl Kasus", COUNTED, {"text": 1, "label": 3}),
        ("", COUNTED, {"text": 1, "label": 3}),
        ("Wort Lemma Kasus", PAIRS, {"text": 1, "second_word": 2, "label": 3}),
        ("word form label", PAIRS, {"text": 1, "label": 3}),
        (
            "sentence target label",
            SENTENCES,
            {"text": 1, "index": 2, "label": 3},
        ),
        (
            "Wort Kasus Lemma",
            [(a, y, b) for a, b, y in PAIRS],
            {"text": 1, "second_word": 3, "label": 2},
        ),
    ],
)
def test_an_unclear_table_is_a_question_whose_proposal_settles_it(read, header, rows, proposed):
    with pytest.raises(ColumnQuestion) as caught:
        read(header, rows)
    question = pickle.loads(pickle.dumps(caught.value))
    assert (question.table, question.header) == ("t.tsv", header.split() or None)
    assert question.rows == [list(row) for row in rows[:5]]
    assert question.proposed == proposed
    assert "--text-column 1" in str(question) and rows[0][0] in str(question)
    task = read(header, rows, **{f"{role}_column": proposed[role] for role in question.needed})
    assert set(task.input_type.roles) == proposed.keys() - {"label"}


def test_the_users_choice_beats_the_header(read):
    clean = read("", ROWS).checksum
    assert read("label word", ROWS, text_column="label", label_column="WORD").checksum == clean
    assert read("word1 word2 label", PAIRS, ignore_columns=["word2"]).checksum == clean
    assert read("", COUNTED, text_column="1", label_column=3).checksum == clean
    for columns, message in [
        ({"text_column": 4}, "no column '4'"),
        ({"text_column": 1, "label_column": 1}, "two roles"),
        ({"text_column": 1, "head_column": 2}, "do not go together"),
    ]:
        with pytest.raises(ColumnQuestion, match=message):
            read("", COUNTED, **columns)


@given(st.permutations(range(4)))
def test_named_columns_come_in_any_order(tmp_path_factory, order):
    rows = [
        ("word", "label", "split", "note"),
        *((*r, m, "x") for r, m in zip(ROWS, MARKS, strict=True)),
    ]
    path = write(
        tmp_path_factory.getbasetemp() / "t.csv", [[r[at] for at in order] for r in rows], ","
    )
    assert splits_of(read_own_tasks([path]).tasks[0]) == [ROWS[:120], ROWS[120:160], ROWS[160:]]


def test_a_faulty_split_column_is_named(read):
    def marked(marks):
        return [(*row, mark) for row, mark in zip(ROWS, marks, strict=True)]

    with pytest.raises(InputError, match="line 181: the split is 'tset'"):
        read("word label split", marked([*MARKS[:-1], "tset"]))
    rows = marked(["train"] * 160 + ["dev"] * 20)
    with pytest.raises(ColumnQuestion, match=r"(?s)no row as test.*--ignore-column 3"):
        read("word label split", rows)
    assert read("word label split", rows, ignore_columns=[3]).checksum == read("", ROWS).checksum


def test_dev_rows_are_cut_from_train_if_there_are_none(read, tmp_path):
    rows = [(*row, row[0][:3], "train" if n < 144 else "test") for n, row in enumerate(ROWS)]
    task = read("word label stem split", rows)
    train, dev, test = splits_of(task)
    assert (len(dev), sorted(train + dev), test) == (32, sorted(ROWS[:144]), ROWS[144:])
    assert "no dev rows were given, so 32 were cut from train" in task.how_read[0]
    files = write(tmp_path / "a/train.txt", ROWS[:144]), write(tmp_path / "a/test.txt", ROWS[144:])
    assert read_own_tasks(files).tasks[0].checksum == task.checksum
    grouped = read("word label stem split", rows, group_column="stem")
    assert_disjoint({word[:3] for word, _ in split} for split in splits_of(grouped))


def test_a_tasks_name_does_not_decide_its_type(tmp_path):
    files = write(tmp_path / "odd-feature.tsv", ROWS), write(tmp_path / "case.tsv", PAIRS)
    _, tasks = load_tasks("de", task_dirs=files)
    assert [task.input_type for task in tasks] == [InputType.TWO_WORDS, InputType.WORD]


def test_a_group_stays_in_one_split(read):
    rows = [(word, label, word[:3]) for word, label in ROWS]
    task = read("word label stem", rows, group_column="stem")
    assert_disjoint({word[:3] for word, _ in split} for split in splits_of(task))
    marked = [(*row, mark) for row, mark in zip(rows, MARKS[1:] + MARKS[-1:], strict=True)]
    with pytest.raises(InputError, match=r"line 121: the group .* is in train too"):
        read("word label stem split", marked, group_column="stem")


def test_a_column_called_group_needs_no_option(read):
    rows = [(word, label, word[:3]) for word, label in ROWS]
    task = read("word label group", rows)
    assert_disjoint({word[:3] for word, _ in split} for split in splits_of(task))
    assert "group from 'group'" in task.how_read[0]
    marked = [(*row, mark) for row, mark in zip(rows, MARKS, strict=True)]
    assert read("word label group split", marked).test.groups
    assert not read("word label group", rows, ignore_columns=["group"]).test.groups


def test_a_column_called_group_is_ignored_where_it_cannot_be_one(read):
    kinds = [(*row, "ab"[n % 2]) for n, row in enumerate(ROWS)]
    gaps = [(*row, str(n or "")) for n, row in enumerate(ROWS)]
    divided = [(*row, str(n % 50), MARKS[n]) for n, row in enumerate(ROWS)]
    for rows, last in ((kinds, ""), (gaps, ""), (divided, "split")):
        assert "ignored 'group'" in read(f"word label group {last}", rows).how_read[0]


def test_labels_are_numbers_if_some_are_not_whole(read):
    def labelled(label):
        return [(word, label(n)) for n, (word, _) in enumerate(ROWS)]

    task = read("", labelled(lambda n: f"{n / 7:.2f}"))
    assert (task.label_type, sum(map(len, splits_of(task)))) == (LabelType.NUMBER, len(ROWS))
    assert read("", labelled(lambda n: str(n % 20))).label_type == LabelType.CLASS
    with pytest.raises(ColumnQuestion, match="--label-type class"):
        read("", whole := labelled(lambda n: str(n % 21)))
    for chosen in LabelType:
        assert read("", whole, label_type=chosen).label_type == chosen
    with pytest.raises(InputError, match="line 8: the label 'NA' is no number"):
        read("", labelled(lambda n: "NA" if n == 7 else f"{n},5"))


def test_numbers_and_sentences_are_read_as_what_they_are(tmp_path):
    halves = write(tmp_path / "a.tsv", [(w, f"{n % 2}.5") for n, (w, _) in enumerate(ROWS)])
    assert load_tasks("de", task_dirs=[halves])[1][0].label_type == LabelType.NUMBER
    _, (task,) = load_tasks("de", task_dirs=[halves], columns=Columns(label_type="class"))
    assert set(task.test.labels) == {"0.5", "1.5"}
    sentences = write(tmp_path / "b.tsv", [row[::2] for row in SENTENCES])
    assert load_tasks("de", task_dirs=[sentences])[1][0].input_type == InputType.SENTENCE


def test_a_label_that_training_lacks_is_named(tmp_path):
    folder = task_folder(tmp_path / "a")
    write(folder / "test.txt", [*ROWS[175:], ("Haus", "Nominative")])
    with pytest.raises(InputError, match=r"test.txt: no training .* 'Nominative' \(line 6\)"):
        read_own_tasks([folder])
    write(folder / "test.txt", [*ROWS, ("Haus", "Nominative")])
    assert "'Nominative' (line 181)" in read_own_tasks([folder]).tasks[0].how_read[2]


def test_one_line_says_how_a_table_was_read(tmp_path):
    path = write(tmp_path / "a.csv", COUNTED, ";", top="word;n;label\n", encoding="utf-16")
    assert read_own_tasks([path]).tasks[0].how_read == (
        "a.csv: 180 rows, each a word; header on line 1; text from 'word', label from 'label'; "
        "2 classes (Genitive, Dative); ignored 'n'; encoding UTF-16.",
    )


def test_columns_survive_json():
    columns = Columns(
        text_column="Wort", label_column=3, ignore_columns=("n",), label_type=LabelType.CLASS
    )
    assert {Columns(**json.loads(json.dumps(asdict(columns))))} == {columns}


def test_spreadsheet_errors_in_any_language():
    errors = "#N/A #NV #WERT! #NOM? #¡VALOR! #¿NOMBRE? #Н/Д #ДЕЛ/0! #N/B #YOK #NÁZEV? Err:502"
    assert all(map(is_sheet_error, errors.split()))
    assert not any(map(is_sheet_error, ["#", "#NLP", "#wow!", "#1", "N/A", "Error"]))
