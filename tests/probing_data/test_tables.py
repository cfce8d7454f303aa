import csv
import io
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data import InputError
from probing_data.tables import parse_table, read_table

cell = st.text("abä ,;|\"'#", min_size=1, max_size=8).map(str.strip).filter(bool)


def cells(text):
    return [row for _, row in parse_table("t", text).rows]


@given(st.lists(st.tuples(cell, cell), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_what_the_csv_module_quotes_comes_back(rows, separator):
    rows = [("word", "label"), *rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
        rows
    )
    assert cells(file.getvalue()) == rows


@given(st.text('a1 ,;\t\n"', max_size=60))
def test_any_text_is_a_table_or_bad_input(text):
    with suppress(InputError):
        assert all(row[-1] for row in cells(text))


def test_quotes_between_tabs_are_text():
    assert cells('"\tPUNCT\nHaus\tNOUN\n"\tPUNCT\n')[::2] == [('"', "PUNCT")] * 2
    assert cells('" Go "\t1\tVERB\n') == [('" Go "', "1", "VERB")]


def test_lines_keep_their_numbers():
    table = parse_table("t", 'My words;\n\n;\na;"x\ny"\nb;z\n')
    assert table.rows == [(4, ("a", "x\ny")), (6, ("b", "z"))]


def test_an_unclear_separator_and_an_open_quote_are_refused():
    with pytest.raises(InputError, match="both ',' and ';'"):
        cells("a,b;c\nd,e;f\n")
    with pytest.raises(InputError, match="t, line 2: a cell has an unmatched quote"):
        cells('a,b\n"c,d\ne,f\n')


def test_tables_past_the_limits_are_refused():
    with pytest.raises(InputError, match="t, line 1: found over 100 columns"):
        cells(("Haus" + " 0.5" * 300 + "\n") * 3)
    with pytest.raises(InputError, match="t has over 5,000,000 lines"):
        cells("\n" * 5_000_001)


def test_a_workbook_reads_as_excel_shows_it(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("empty")
    for row in (["My words"], [], [None, "a", 1.0], [None, True, 0], [None, "None", 2.5]):
        book.active.append(row)
    book.save(tmp_path / "any.name")
    rows = read_table(tmp_path / "any.name").rows
    assert rows == [(3, ("a", "1")), (4, ("TRUE", "0")), (5, ("None", "2.5"))]

    book["empty"].append(["more"])
    book.save(tmp_path / "two.xlsx")
    with pytest.raises(InputError, match="several filled sheets"):
        read_table(tmp_path / "two.xlsx")

    book["empty"].sheet_state = "hidden"
    book.active.append([None, "two_x000D_\nlines", 3])
    book.save(tmp_path / "hidden.xlsx")
    assert read_table(tmp_path / "hidden.xlsx").rows == [*rows, (6, ("two\nlines", "3"))]


def test_another_zip_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "tasks.zip", "w") as archive:
        archive.writestr("train.txt", "a\tb")
    with pytest.raises(InputError, match=r"tasks\.zip is a zip file but not"):
        read_table(tmp_path / "tasks.zip")
