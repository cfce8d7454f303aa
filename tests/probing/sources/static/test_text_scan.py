"""A file that is read in parts, by several processes, against the same file read from its start."""

import pickle
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing import InputError
from probing.hub_policy import VISITOR_VARIABLE
from probing.sources import open_source
from probing.sources.io import checksum
from probing.sources.io.files import File
from probing.sources.static import lines, text_scan
from probing.spec import Options
from tests.probing.sources.tables import COMPRESSORS, WORDS, save

ROW = b" 0.5000" * 5 + b"\n"


def outcome(path, cores):
    with pytest.MonkeyPatch.context() as patch, ExitStack() as cleanup:
        patch.setattr(text_scan, "cores", lambda: cores)
        patch.setattr(text_scan, "BYTES_A_PROCESS", 1)
        try:
            with open_source(path, Options(language="de"), cleanup).session() as session:
                read = session.embed(WORDS, ["vectors"])
                return read.vectors_checksum, read.lookup, read.notices, session.identity
        except InputError as error:
            return str(error)


def spread(rows, prefix=b""):
    """With over a mebibyte of other rows before each."""
    others = (prefix + "Füller".encode() * 100 + ROW) * 1500
    return b"".join(others + prefix + row for row in rows)


ROWS = [
    b"HAUS 1 1 1 1 1\n",
    b"ging nan 1 1 1 1\n\n \n",
    b"gehen 2 2 2 2 2\ngehen 3 3 3 3 3\n",
    b"Haus 4 4 4 4 4\n" + (b"Ma\xdf" + ROW) * 500,
    b"gehen 5 5 5 5 5\n",
]
FILES = {
    "every notice": lambda: b"\xef\xbb\xbfA title\n7 5\n" + "über".encode() + ROW + spread(ROWS),
    "wrapped keys": lambda: spread(ROWS, b"de/"),
    "cut short": lambda: spread(ROWS) + b"Maus 0.5" + b"\n" * (2 << 20),
    "a long line": lambda: spread([*ROWS[:2], b"x" * (3 << 20) + ROW, *ROWS[2:]]),
    "packed": lambda: COMPRESSORS["gzip"](spread(ROWS)),
}


@pytest.mark.parametrize("name", FILES)
def test_reading_in_parts_changes_nothing(tmp_path, name):
    path = save(tmp_path, {"de.vec": FILES[name]()})
    assert outcome(path, cores=2) == outcome(path, cores=1)


def test_notices_count_from_the_start_of_the_file_whoever_read_a_part(tmp_path, monkeypatch):
    def in_turns(work, numbers, processes, on_start):
        one, other = (pickle.loads(pickle.dumps(work)) for _ in range(2))
        results = one(numbers[::2]) | other(numbers[1::2])
        return [results[number] for number in numbers]

    monkeypatch.setattr(text_scan, "share_out", in_turns)
    path = save(tmp_path, {"de.vec": FILES["every notice"]()})
    _, _, (rows, encoding, damage), _ = in_parts = outcome(path, cores=2)
    assert "the file has 8,007" in rows.text
    assert encoding.text.startswith("500 of the keys")
    assert damage.examples == ("ging (line 3,005)",)
    assert in_parts == outcome(path, cores=1)


def test_a_visitors_run_starts_no_process(tmp_path, monkeypatch):
    monkeypatch.setenv(VISITOR_VARIABLE, "1")
    monkeypatch.delattr(text_scan, "share_out")
    assert not isinstance(outcome(save(tmp_path, {"de.vec": spread(ROWS)}), cores=2), str)


@given(st.lists(st.text("a \r", max_size=7), min_size=1), st.booleans(), st.integers(2, 9))
def test_each_line_and_each_byte_is_in_one_part(tmp_path_factory, texts, is_ended, most):
    content = ("\n".join(texts) + "\n" * is_ended or "a").encode()
    file = File(save(tmp_path_factory.getbasetemp(), {"parts.txt": content}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_BYTES", 8)
        patch.setattr(checksum, "BLOCK_BYTES", 8)
        parts, whole, read, crcs = lines.parts_of(file, most), checksum.Checksum(), [], b""
        for part in parts:
            own = checksum.Checksum()
            read += [line for batch in part.line_batches(own) for line in batch]
            crcs += own.crcs()
        whole.add(content)
    assert len(parts) <= most
    assert b"".join(read) == content
    assert [line.removesuffix(b"\n") for line in read] == content.removesuffix(b"\n").split(b"\n")
    assert crcs == whole.crcs()
