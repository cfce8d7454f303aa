from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data import InputError
from probing_data.building.analysis import agreed_label
from probing_data.building.conllu import count_words, is_conllu, read_conllu
from probing_data.building.sentence_tasks import deal_tokens
from probing_data.task import InSentence, in_running_text


def line(number, form, pos="_", features="_", misc="_"):
    return f"{number}\t{form}\t{form.lower()}\t{pos}\t_\t{features}\t_\t_\t_\t{misc}\n"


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


def written(sentences):
    """Each token in order, with its running text and the characters that it points at."""
    tokens = [token for split in deal_tokens(sentences, 0).splits for token in split]
    for token in sorted(tokens, key=lambda token: int(token.position)):
        text, start, end = in_running_text(InSentence(token.sentence, int(token.position)))
        yield token, text, text[start:end]


@pytest.mark.parametrize(
    ("lines", "text", "words"),
    [
        (LINES * 2, "Vamos al 10 000 mar", ["Vamos", "10 000", "mar"]),
        (
            [
                line("1-2", "Don't", misc="SpaceAfter=No"),
                line(1, "do"),
                line(2, "n't"),
                line(3, '"'),
                line(4, "!"),
            ],
            "Don't\" !",
            ["Do", "n't", '"', "!"],
        ),
        ([line(1, "Ja"), line(2, ","), line(3, "gut")], "Ja, gut", ["Ja", ",", "gut"]),
        (
            [line(1, "a", misc="SpaceAfter=No"), line(2, " ", "SPACE"), line(3, "b")],
            "a b",
            ["a", "b"],
        ),
    ],
)
def test_a_sentence_keeps_its_real_text(lines, text, words):
    found = [each[1:] for each in written(read_conllu("t", "".join(lines)))]
    assert found == [(text, word) for word in words]


def test_capitals_bound_pieces_and_blanks_are_no_words():
    counts, left_out = count_words(read_conllu("t", TEXT + line(1, "el", "DET") + line(2, " ")))
    assert [form for _, form, _ in counts] == ["10 000", "mar", "el"]
    assert left_out == {
        "forms found only inside a multiword token": 1,
        "forms with capitals that their lemma lacks": 1,
        "blank tokens": 1,
    }


@pytest.mark.parametrize(
    ("features", "task", "label"),
    [
        ("Case=Acc,Nom|Number=Sing", "case", None),
        ("Case=Acc,Nom|Number=Sing", "number", "Singular"),
        ("Number[psor]=Plur|Person[psor]=1", "possession", "1P"),
        ("Number[psor]=Plur|Person[psor]=1", "number", None),
        ("Number[obj]=Sing|Number[subj]=Plur", "number", "Plural"),
        ("Number[obj]=Sing|Person[subj]=1", "number", None),
        ("Person[abs]=3|Person[erg]=1", "person", "First"),
        ("Person[abs]=3|Person[dat]=1", "person", "Third"),
        ("Number=Sing|Number[abs]=Plur", "number", "Singular"),
        ("PL;V;3", "number", "Plural"),
        ("PL;V;3", "pos", "Auxiliary"),
    ],
)
def test_features(features, task, label):
    text = line(1, "x", "AUX", features)
    assert is_conllu(text)
    ((((_, _, analyses),), *_),) = read_conllu("t", text)
    assert agreed_label(analyses, task) == label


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


@given(
    st.lists(
        st.sampled_from([*LINES, "x\n", line("", "x"), line(1, " "), line("1-9", "ab")]), max_size=8
    )
)
def test_any_lines_are_sentences_or_bad_input(lines):
    with suppress(InputError):
        sentences = read_conllu("t", "".join(lines))
        count_words(sentences)
        assert all(token.form == word for token, _, word in written(sentences))
