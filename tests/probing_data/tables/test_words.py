import pytest

from probing_data import ColumnQuestion, Columns, InputError
from probing_data.tables import read_words
from tests.probing_data.samples import ROWS, write

WORDS = [word for word, _ in ROWS]
COUNTED = [(word, str(900 - n)) for n, word in enumerate(WORDS)]
LEMMAS = [(word, word[:-1]) for word in WORDS]


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize(
    "rows",
    [
        COUNTED,
        ROWS,
        [row[::-1] for row in ROWS],
        [("Wort", "Zahl"), *COUNTED],
        [("Wort", "Kasus"), *ROWS],
        [("lemma", "word"), *(row[::-1] for row in LEMMAS)],
    ],
)
def test_a_tables_words_are_its_one_column_of_words(tmp_path, rows, separator):
    words, how_read = read_words(write(tmp_path / "w", rows, separator), Columns())
    assert words == WORDS
    assert how_read.startswith("w: 180 rows, each a word")


def test_lines_are_words_as_they_stand(tmp_path):
    words = ["word", ",", "1,5", "New York", '"ja"', "\u00a0"]
    assert read_words(write(tmp_path / "w", zip(words)), Columns()) == (words, "")


def test_two_columns_of_words_are_a_question_and_lose_no_row(tmp_path):
    path = write(tmp_path / "w", LEMMAS)
    with pytest.raises(ColumnQuestion, match="--text-column 1"):
        read_words(path, Columns())
    assert read_words(path, Columns(text_column=1))[0] == WORDS
    with pytest.raises(InputError, match="line 182: the word is missing"):
        read_words(write(path, [("word", "n"), *COUNTED, ("", "1")]), Columns())
