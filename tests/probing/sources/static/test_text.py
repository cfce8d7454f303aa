import numpy as np
import pytest
from gensim.models import KeyedVectors

from probing import InputError
from tests.probing.sources.tables import VECTORS, WORDS, assert_same, extract, kinds, save, text

CLEAN = text(number="{:.4f}")
BARE = text(header=False, number="{:.4f}")
QUOTED = text(header=False, separator=",", number='"{:.4f}"')
ROW = b" 0.5000" * 5 + b"\n"


@pytest.fixture
def read(tmp_path):
    return lambda content, *words: extract(save(tmp_path, {"de.vec": content}), *words)


LAYOUTS = {
    "byte-order mark": b"\xef\xbb\xbf" + BARE,
    "UTF-16, big end first": b"\xfe\xff" + CLEAN.decode().encode("utf-16-be"),
    "CRLF and trailing spaces": CLEAN.replace(b"\n", b" \r\n"),
    "blank lines": b"\n\r\n" + CLEAN.replace(b"\n", b"\n \n\n"),
    "no last line feed": CLEAN[:-1],
    "aligned columns": text(number="{:10.4f}"),
    "a tab after the key only": b"".join(
        line.replace(b" ", b"\t", 1) for line in BARE.splitlines(keepends=True)
    ),
    "exponents and plus signs": text(number="{:+.8E}"),
    "no leading zeros": CLEAN.replace(b" 0.", b" .").replace(b"-0.", b"-."),
    "decimal commas": CLEAN.replace(b".", b","),
    "a title": b"German vectors, version 2\n\n" + CLEAN,
    "a title and no header": b"German vectors\n" + BARE,
    "CSV from pandas": b",0,1,2,3,4\n" + BARE.replace(b" ", b","),
    "CSV with a column named as a word": b"Haus,1,2,3,4,5\n" + BARE.replace(b" ", b","),
    "CSV with named columns": b"Haus,a,b,c,d,e\n" + BARE.replace(b" ", b","),
    "CSV from a German spreadsheet": BARE.replace(b" ", b";").replace(b".", b",") + b";;;;;\n",
    "every cell quoted": b'"","0","1","2","3","4"\r\n'
    + b'"%b"\r\n' % BARE.strip().replace(b" ", b'","').replace(b"\n", b'"\r\n"'),
    "quoted numbers between tabs": QUOTED.replace(b",", b"\t"),
    "CSV with decimal commas": QUOTED.replace(b".", b","),
    "quoted as by R": text([f'"{word}"' for word in WORDS], header=False),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_changes_nothing(read, layout):
    extraction = read(LAYOUTS[layout])
    assert_same(extraction)
    assert extraction.notices == ()


@pytest.mark.parametrize(
    "key",
    [
        "",
        "2",
        "0.5",
        "nan",
        ". . .",
        "Haus und Hof",
        "Haus 2",
        "Haus\u00a0",
        "\r",
        "Ha\x0bus",
        "\0",
    ],
)
def test_an_odd_key_is_a_row_of_its_own(read, key):
    extraction = read(b"9 5\n" + key.encode() + ROW + BARE, [*WORDS, key])
    np.testing.assert_array_equal(extraction.vectors["vectors"], [*VECTORS, [0.5] * 5])
    assert extraction.notices == ()
    assert_same(read(key.encode() + ROW + BARE))


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_a_row_that_counts_up_is_no_heading(read, separator):
    content = "a 1 2 3\nb 0 1 2\nc -1 5 6\n".replace(" ", separator).encode()
    assert read(content, list("abc")).vectors["vectors"][:, 0].tolist() == [1, 0, -1]


def test_keys_may_all_be_whole_numbers(read):
    nodes = [str(number) for number in range(len(WORDS))]
    assert_same(read(text(nodes, header=False), nodes))


def test_of_duplicates_the_first_sound_one_counts(read):
    assert_same(read(b"Haus nan 1 1 1 1\n" + BARE + b"Haus" + ROW + b"haus" + ROW))


@pytest.mark.parametrize(
    "values",
    [
        b"nan 1 1 1 1",
        b"1 -inf 1 1 1",
        b"1e39 1 1 1 1",
        b"0.1 0.1 0.1 0.1",
        b"0.1 0.1 0.1 0.1 0.1 0.1",
        b"0.1 true 0.1 0.1 0.1",
        b"0.1 null 0.1 0.1 0.1",
        b"0.1 0.1.2 0.1 0.1 0.1",
        b"0.1 0.1 0.1 0.1 0.1 Maus 0.1 0.1 0.1 0.1 0.1",
        b"",
    ],
)
def test_a_damaged_row_is_left_out_and_named(read, values):
    lines = CLEAN.split(b"\n")
    lines[4] = (b"ging " + values).strip()
    extraction = read(b"\n".join(lines))
    assert_same(extraction, missing=["ging"])
    assert [notice.examples for notice in extraction.notices] == [("ging (line 5)",)]


def test_a_damaged_row_that_no_word_needs_is_not_reported(read):
    assert read(b"HAUS nan 1 1 1 1\nMaus nan 1 1 1 1\n" + BARE).notices == ()


@pytest.mark.parametrize(
    ("header", "kind"), [(b"7 5", "row-count"), (b"2000000 5", "row-count"), (b"8 6", "row-width")]
)
def test_a_wrong_header_is_reported(read, header, kind):
    extraction = read(header + b"\n" + BARE)
    assert_same(extraction)
    assert kinds(extraction) == [kind]


@pytest.mark.parametrize("content", [CLEAN, BARE, text(number="{:.4e}", header=False)])
def test_a_file_that_ends_inside_a_row_is_refused(read, content):
    for size in range(content.rindex(b"\n", 0, -1) + 2, len(content) - 1):
        with pytest.raises(InputError, match=r"de\.vec, line \d.*cut short"):
            read(content[:size])


def test_a_short_last_number_is_no_cut_where_numbers_vary(read):
    assert read(b"a 0.25 0.75 0.35 0.15\nb 0.25 0.75 0.35 0.5", ["b"]).found.all()


def test_a_file_without_a_finite_row_is_refused(read):
    with pytest.raises(InputError, match="no finite values"):
        read(text(WORDS, VECTORS * np.nan))


@pytest.mark.parametrize("is_binary", [False, True])
def test_what_gensim_writes_is_read(tmp_path, is_binary):
    table = KeyedVectors(5)
    table.add_vectors(WORDS, VECTORS)
    table.save_word2vec_format(tmp_path / "de", binary=is_binary)
    assert_same(extract(tmp_path / "de"))
