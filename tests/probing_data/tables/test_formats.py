import bz2
import csv
import gzip
import io
import lzma
import shutil
import zipfile
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from hypothesis import given, settings
from hypothesis import strategies as st

from probing_data import InputError, read_own_tasks, text, write_tasks
from probing_data.compression import zstd
from probing_data.tables import parse_table, read_table
from tests.probing_data.samples import ROWS, task_folder, write

cell = st.text("abä ,;|\"'#", min_size=1, max_size=8).map(str.strip).filter(bool)


def cells(content):
    return [row for _, row in parse_table("t", content).rows]


@given(st.lists(st.tuples(cell, cell), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_what_the_csv_module_quotes_comes_back(rows, separator):
    rows = [("word", "label"), *rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
        rows
    )
    assert cells(file.getvalue()) == rows


@given(st.text('a1 ,;\t\n"', max_size=60))
def test_any_text_is_a_table_or_bad_input(content):
    with suppress(InputError):
        assert all(row[-1] for row in cells(content))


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
    assert read_table(tmp_path / "hidden.xlsx").rows == [*rows, (6, ("two\r\nlines", "3"))]


def save_parquet(frame, path):
    columns = {name: Array(list(frame[name]), DataType.string()) for name in frame}
    write_parquet(Table.from_pydict(columns), path, compression="snappy")


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "tsv": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"),
    "parquet": save_parquet,
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "table": lambda frame, path: frame.to_json(path, orient="table", index=False),
    **{
        orient: lambda frame, path, orient=orient: frame.to_json(path, orient=orient)
        for orient in ("columns", "index", "records", "split")
    },
}
PACKERS = [bytes, gzip.compress, bz2.compress, lzma.compress, zstd.compress]
phrase = st.text("abä語 ,;|\"'#\n", min_size=1, max_size=8).map(str.strip).filter(bool)


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=15)
@given(st.lists(st.tuples(phrase, phrase), min_size=3, max_size=6), st.sampled_from(PACKERS))
def test_what_pandas_writes_comes_back(tmp_path_factory, form, rows, pack):
    path = tmp_path_factory.getbasetemp() / f"frame.{form}"
    WRITERS[form](pd.DataFrame(rows, columns=["word", "label"]), path)
    path.write_bytes(pack(path.read_bytes()))
    assert [row for _, row in read_table(path).rows] == [("word", "label"), *rows]


@pytest.mark.parametrize("form", ["xlsx", "parquet", "columns"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_that_was_cut_short_is_refused(tmp_path, form, pack):
    WRITERS[form](pd.DataFrame(ROWS, columns=["word", "label"]), path := tmp_path / "cut.xlsx")
    path.write_bytes(pack(path.read_bytes())[:-40])
    with pytest.raises(InputError, match=r"cut\.xlsx"):
        read_table(path)


def test_a_workbooks_error_keeps_its_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Haus", "#N/A"])
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").rows == [(1, ("Haus", "#N/A"))]


def test_the_limit_is_on_the_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_MB", 0.01)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a,b\n" * 5000))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "a,b\n" * 5000)
    for name in ("a.gz", "a.zip"):
        with pytest.raises(InputError, match="is larger than"):
            read_table(tmp_path / name)


def test_a_zip_of_tasks_equals_its_folders(tmp_path):
    tasks = read_own_tasks([task_folder(tmp_path / "a"), write(tmp_path / "b.tsv", ROWS)]).tasks
    write_tasks(tasks, tmp_path / "out")
    write(tmp_path / "out/__MACOSX/a/._train.txt", [["\0"]])
    shutil.make_archive(tmp_path / "tasks", "zip", tmp_path / "out")
    assert read_own_tasks([tmp_path / "tasks.zip"]).tasks == tasks
    with pytest.raises(InputError, match="holds 6 files"):
        read_table(tmp_path / "tasks.zip")


def test_packing_keeps_a_tasks_name(tmp_path):
    plain = write(tmp_path / "endings.tsv", ROWS)
    (packed := tmp_path / "endings.tsv.gz").write_bytes(gzip.compress(plain.read_bytes()))
    assert read_own_tasks([packed]).tasks == read_own_tasks([plain]).tasks
    with pytest.raises(InputError, match="both packed and unpacked"):
        read_own_tasks([tmp_path])


def test_a_stray_cell_far_out_is_named_before_the_sheet_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Haus", "Nominative"])
    book.active["AD1000000"].number_format = "0.00"  # formatted, but empty
    book.save(path := tmp_path / "a.xlsx")
    assert len(read_table(path).rows) == 1
    book.active["AD1000000"] = "x"
    book.save(path)
    with pytest.raises(InputError, match="column AD and row 1,000,000"):
        read_table(path)


def test_a_damaged_parquet_file_gives_only_our_message(tmp_path, capfd):
    save_parquet(pd.DataFrame(ROWS[:20], columns=["word", "label"]), path := tmp_path / "a")
    whole = path.read_bytes()
    for at in (5, 149, 337):  # the library raises an error, ends the process, and panics
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        with pytest.raises(InputError, match="damaged"):
            read_table(path)
    assert capfd.readouterr().err == ""
