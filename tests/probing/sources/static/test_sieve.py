import gzip
import io
import re
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import probing
from probing.sources.io.files import HEAD_BYTES
from probing.sources.sample import can_be_sifted
from probing.sources.static import sieve as sieve_module
from probing.sources.static.sieve import make_sieve
from probing_data.spelling import LAST_CASED_LETTER, VARIANTS, VOWEL_MARKS, fold, lower, skeletons

LETTERS = "aAäÄßẞiIıİσςΣéǅﬁk\u212a\u0301\u0308\u0307كَتَבָ한\u1112\u1161 \xa0şșёе’'"
WORDS = st.text(LETTERS, min_size=1, max_size=3).filter(lambda word: word.strip(" ") == word)
HEAD = "".join(f"{'filler' * 50}{number} 1.5 2.5 3.5\n" for number in range(3400))


def test_no_letter_changes_its_skeleton_in_any_step_of_the_lookup():
    letters = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]
    changing = [c for c in letters if c.lower() != c or normalize("NFD", c) != c]
    assert max(map(ord, changing)) <= LAST_CASED_LETTER
    table = str.maketrans(skeletons())
    for language in ("de", "tr"):
        for letter in changing:
            for form in ("NFC", "NFD"):
                folded = fold(lower(normalize(form, letter), language))
                assert folded.translate(table) == letter.translate(table)
    for variant in VARIANTS:
        assert variant.letter.translate(table) == variant.usual.translate(table)
    marks = re.findall("|".join(VOWEL_MARKS.values()), "".join(letters))
    assert not "".join(marks).translate(table)


def outcome(path, words, language):
    notices = []
    try:
        arrays = probing.embed(path, words, language=language, on_notice=notices.append)
    except probing.InputError as error:
        return str(error)
    return arrays["vectors"].tobytes(), arrays["found"].tolist(), notices


@settings(max_examples=60)
@given(
    words=st.lists(WORDS, min_size=1, max_size=30),
    keys=st.lists(WORDS, max_size=80),
    language=st.sampled_from(["de", "tr", "el", "ar", "he", "ro", "ru"]),
    end=st.sampled_from(["\n", "\r\n", " \n", "\n\n"]),
    damage=st.sampled_from(["none", "short row", "cut", "latin-1"]),
    block=st.integers(1, 400),
)
def test_a_sifted_file_gives_what_the_whole_file_gives(
    tmp_path_factory, words, keys, language, end, damage, block
):
    keys = [
        *keys,
        *(word.upper() for word in words[::2]),
        *(normalize("NFD", w) for w in words[::3]),
        *(word.translate(str.maketrans("şșёе’", "șşеё'")) for word in words[1::2]),
    ]
    rows = [f"{key} {number}.25 0.25 0.25{end}" for number, key in enumerate(keys)]
    if damage == "short row":
        rows.insert(0, f"{words[0]} 0.5\n")
    text = f"9999 3\n{HEAD}{''.join(rows)}"
    content = text.encode("latin-1" if damage == "latin-1" else "utf-8", "replace")
    content = content.rstrip()[:-6] if damage == "cut" else content

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sieve_module, "BLOCK_BYTES", block)
        sifted = b"".join(make_sieve(words, HEAD_BYTES).sift(io.BytesIO(content).read))
    path, results = tmp_path_factory.getbasetemp() / "sifting.vec", []
    for version in (content, sifted):
        path.write_bytes(version)
        results.append(outcome(path, words, language))
    assert results[0] == results[1]


def test_rows_of_other_words_are_left_out():
    rows = "Haus 1 2 3\nMaus 4 5 6\nmüde 7 8 9\nHÄUSER 1 1 1\nEnde 0 0 0\n"
    sifted = b"".join(
        make_sieve(["haus", "Häuser"], HEAD_BYTES).sift(io.BytesIO((HEAD + rows).encode()).read)
    )
    assert sifted.decode().endswith("\nHaus 1 2 3\n\x01\n\uffff\nHÄUSER 1 1 1\nEnde 0 0 0\n")


@pytest.mark.parametrize(
    ("content", "siftable"),
    [
        (HEAD.encode(), True),
        (HEAD.replace("filler" * 50, "/c/de/" + "x" * 300).encode(), False),
        (HEAD.encode("utf-16"), False),
        (b"0.5\t0.25\t0.125\t1.5\n" * 70_000, False),  # its words are in another file, by position
        (b"9000 50\n" + (b"word " + np.arange(50, dtype="f4").tobytes()) * 9000, False),
    ],
    ids=["plain", "prefixed", "utf-16", "projector", "binary"],
)
def test_whenever_it_is_unsure_the_whole_file_goes(tmp_path, content, siftable):
    (tmp_path / "sample").write_bytes(gzip.compress(content[:HEAD_BYTES]))
    assert can_be_sifted(tmp_path / "sample") is siftable
