import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing import InputError
from probing.sources.static.keys import Keys
from probing.sources.static.lookup import Lookup
from probing_data.task import InSentence
from tests.probing.sources.tables import (
    FORMATS,
    VECTORS,
    WORDS,
    assert_same,
    extract,
    kinds,
    save,
    text,
)

TWICE = np.concatenate([VECTORS + 1, VECTORS])


def in_encoding(words, encoding):
    return [word.encode(encoding).decode(errors="surrogateescape") for word in words]


@pytest.mark.parametrize("form", ["GloVe", "binary", "npy"])
@pytest.mark.parametrize("prefix", ["/c/{}/", "{}:"])
def test_prefixed_keys_are_those_of_the_chosen_language(tmp_path, form, prefix):
    keys = [prefix.format(code) + word.lower() for code in ("da", "de") for word in WORDS]
    path = save(tmp_path, FORMATS[form](keys, TWICE))
    assert_same(extract(path))
    assert kinds(extract(path))[-1] == "wrapped-keys"
    with pytest.raises(InputError, match="--language"):
        extract(path, language=None)


@pytest.mark.parametrize("tags", [("_NOUN", "_VERB"), ("|NOUN", "|VERB"), ("_NN", "_PRP$")])
def test_a_tagged_word_gets_its_first_row(tags):
    keys = [word + tag for tag in tags for word in WORDS]
    table = {"</s>": VECTORS[0]} | dict(zip(keys, [*VECTORS, *VECTORS + 1], strict=True))
    assert_same(extract(table))


def test_a_few_keys_that_look_wrapped_are_left_alone():
    table = dict.fromkeys(["Haus_NOUN", "de:Haus", '"Haus"'], VECTORS[1])
    assert_same(extract(table | dict(zip(WORDS, VECTORS, strict=True))))


@pytest.mark.parametrize("form", ["GloVe", "binary"])
@pytest.mark.parametrize(
    ("words", "encoding"),
    [(WORDS, "latin-1"), ([f"дом{letter}" for letter in "абвгдежз"], "cp1251")],
)
def test_keys_in_an_older_encoding_are_named_as_the_cause(tmp_path, form, words, encoding):
    with pytest.raises(InputError, match=r"UTF-8.*older encoding.*iconv"):
        extract(save(tmp_path, FORMATS[form](in_encoding(words, encoding), VECTORS)), words)


def test_some_broken_keys_among_sound_ones_are_only_reported(tmp_path):
    content = text(["Bä\udcc3", "\udcff", *WORDS], TWICE[6:])
    extraction = extract(save(tmp_path, {"de.vec": content}))
    assert_same(extraction)
    assert kinds(extraction) == ["key-encoding"]


def test_the_summary_counts_distinct_words():
    targets = [InSentence("das Haus", 1), InSentence("ein Haus", 1), InSentence("ein Haus", 0)]
    extraction = extract({"Haus": [1, 2]}, targets)
    assert extraction.vectors["vectors"].tolist() == [[1, 2], [1, 2], [0, 0]]
    assert (extraction.lookup.matched["as written"], extraction.lookup.unknown) == (1, 1)


@given(st.lists(st.lists(st.text("aä\x0b\u00a0\ufffd", max_size=3), min_size=1)))
def test_a_shortlist_counts_keys_as_selecting_does(batches):
    one, other = (Keys("de.vec", Lookup(["a"], "de")) for _ in range(2))
    for batch in batches:
        one.select(batch)
        other.shortlist("\n".join(batch))
    assert one.counts == other.counts
