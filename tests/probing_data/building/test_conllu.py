from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data import InputError
from probing_data.building.analysis import agreed_label
from probing_data.building.conllu import entries_of, is_conllu, read_conllu
from probing_data.building.sentence_tasks import deal_tokens


def line(number, form, pos="_", features="_"):
    return f"{number}\t{form}\t{form.lower()}\t{pos}\t_\t{features}\t_\t_\t_\t_\n"


LINES = [
    "# text = Vamos al 10 000 mar\n",
    line(1, "Vamos", "VERB", "Person=1"),
    line("2-3", "al"),
    line(2, "a", "ADP"),
    line(3, "el", "DET", "Case=Acc,Nom|Number=Sing"),
    line("3.1", "nada", "PRON"),
    line(4, "10 000", "NUM"),
    line(5, "mar", "NOUN", "Number[psor]=Plur|Person[psor]=1"),
    "\n",
]
TEXT = "".join(LINES)


def test_ranges_empty_nodes_and_spaces_shift_no_index():
    tokens = [token for split in deal_tokens(read_conllu("t", TEXT * 2), 0) for token in split]
    assert {token.sentence for token in tokens} == {"Vamos a el 10 000 mar"}
    places = sorted((token.position, token.form) for token in tokens)
    assert places == [("0", "Vamos"), ("1", "a"), ("2", "el"), ("5", "mar")]


def test_features():
    words = {form: analyses for _, form, analyses in entries_of(read_conllu("t", TEXT))}
    assert "Vamos" not in words
    assert agreed_label(words["el"], "case") is None
    assert agreed_label(words["el"], "number") == "Singular"
    assert agreed_label(words["mar"], "possession") == "1P"
    assert agreed_label(words["mar"], "number") is None


def test_content_tells_a_treebank():
    assert is_conllu(TEXT) and is_conllu("".join(LINES[1:]))
    assert not is_conllu("1\tHaus\tNoun\n")


@pytest.mark.parametrize(
    ("last", "message"), [("6\tcut\n", "CoNLL-U .* not 2"), (line(7, "x"), "the word's ID")]
)
def test_a_broken_line_is_refused(last, message):
    with pytest.raises(InputError, match=f"t, line 9: {message}"):
        read_conllu("t", "".join(LINES[:-1]) + last)


def test_a_treebank_without_its_text_is_refused():
    with pytest.raises(InputError, match="'_' in place of every word"):
        read_conllu("t", line(1, "_", "NOUN") + line(2, "_", "VERB"))


@given(st.lists(st.sampled_from([*LINES, "x\n", line("", "x"), line(1, " ")]), max_size=8))
def test_any_lines_are_sentences_or_bad_input(lines):
    with suppress(InputError):
        assert all(read_conllu("t", "".join(lines)))
