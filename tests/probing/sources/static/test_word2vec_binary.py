import numpy as np
import pytest

from probing import InputError
from tests.probing.sources.tables import VECTORS, WORDS, assert_same, binary, extract, kinds, save

ENDS = pytest.mark.parametrize("end", [b"", b"\n"])


@pytest.fixture
def read(tmp_path):
    return lambda content, *words: extract(save(tmp_path, {"de.bin": content}), *words)


@ENDS
def test_values_may_look_like_spaces_and_line_feeds(read, end):
    vectors = np.frombuffer(b" \n\0 \n \n\n" * 4, dtype=np.float32).reshape(4, 2)
    extraction = read(binary(WORDS[:4], vectors, end), WORDS[:4])
    np.testing.assert_array_equal(extraction.vectors["vectors"], vectors)


def test_the_last_row_needs_no_line_feed(read):
    assert_same(read(binary(end=b"\n")[:-1]))


@pytest.mark.parametrize("row", [0, 2])
def test_line_feeds_let_a_key_hold_spaces(read, row):
    words = [*WORDS[:row], "Haus und Hof", *WORDS[row + 1 :]]
    assert_same(read(binary(words, end=b"\n"), words))


def test_without_line_feeds_a_key_with_a_space_gives_no_wrong_vector(read):
    extraction = read(binary(["der", "die", "Haus maus", *WORDS[3:]]), ["Haus", "Öfen"])
    assert extraction.found.tolist() == [False, True]
    assert "damaged-rows" in kinds(extraction)


@ENDS
def test_a_row_that_is_not_finite_is_named(read, end):
    vectors = VECTORS.copy()
    vectors[3, 2] = np.inf
    extraction = read(binary(WORDS, vectors, end))
    assert_same(extraction, missing=["ging"])
    assert extraction.notices[0].examples == ("ging (row 4)",)


@ENDS
def test_a_wrong_count_is_reported(read, end):
    assert kinds(read(binary(end=end).replace(b"8 5", b"9 5", 1))) == ["row-count"]


@ENDS
def test_a_file_that_ends_inside_a_row_is_refused(read, end):
    with pytest.raises(InputError, match=r"row 8.*cut short"):
        read(binary(end=end)[:-3])


@ENDS
def test_doubles_are_not_taken_for_floats(read, end):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 50))
    with pytest.raises(InputError, match="float32"):
        read(binary(WORDS, vectors, end))
