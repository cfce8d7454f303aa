"""Every way of writing a table reads back the same, and no damage escapes as another error."""

import tempfile
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing import InputError
from tests.probing.sources.tables import (
    COMPRESSORS,
    FORMATS,
    PACKINGS,
    VECTORS,
    WORDS,
    assert_same,
    extract,
    save,
)

LETTERS = st.sampled_from("aZßİςكж語😀09.-\u0308\u00a0\u0085\u2028\x1c") | st.characters(
    categories="L"
)
ODD_WORDS = st.text(LETTERS, min_size=1, max_size=6) | st.sampled_from(["nan", "2", "0.5", "</s>"])


@st.composite
def tables(draw):
    odd = draw(st.lists(ODD_WORDS, max_size=8, unique_by=lambda word: normalize("NFC", word)))
    words = draw(st.permutations([*odd, "first_word", "second_word"]))
    random = np.random.default_rng(draw(st.integers(0, 99)))
    vectors = random.normal(size=(len(words), draw(st.integers(2, 9)))).astype(np.float32)
    vectors[0, 0] = draw(st.floats(-(2.0**30), 2.0**30, width=32))
    return words, vectors


def extract_files(files, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        return extract(save(Path(folder), files), *arguments)


def faults(extraction):
    return [notice for notice in extraction.notices if notice.kind != "word-list"]


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("form", FORMATS)
def test_every_format_in_every_packing_gives_the_same_vectors(tmp_path, form, packing):
    extraction = extract(save(tmp_path, PACKINGS[packing](FORMATS[form](WORDS, VECTORS))))
    assert_same(extraction)
    assert not faults(extraction)
    assert (
        extraction.vectors_checksum
        == extract(dict(zip(WORDS, VECTORS, strict=True))).vectors_checksum
    )


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=30)
@given(table=tables())
def test_any_table_reads_back(form, table):
    words, vectors = table
    extraction = extract_files(FORMATS[form](words, vectors), words)
    np.testing.assert_array_equal(extraction.vectors["vectors"], vectors)
    assert extraction.found.all()
    assert not faults(extraction)


@pytest.mark.parametrize("form", FORMATS)
def test_a_table_of_many_blocks_reads_back(tmp_path, form):
    words = [f"wört{number}" for number in range(9_000)]
    vectors = np.random.default_rng(1).normal(size=(len(words), 32)).astype(np.float32)
    extraction = extract(save(tmp_path, FORMATS[form](words, vectors)), words[::-3])
    np.testing.assert_array_equal(extraction.vectors["vectors"], vectors[::-3])
    assert not faults(extraction)


@pytest.mark.parametrize("form", sorted(FORMATS.keys() - {"GloVe"}))  # it has no count of rows
def test_a_cut_at_any_byte_is_reported_or_costs_only_digits(tmp_path, form):
    files = FORMATS[form](WORDS, VECTORS)
    name, content = next(iter(files.items()))
    for size in range(0, len(content), 1 + len(content) // 400):
        try:
            extraction = extract(save(tmp_path, files | {name: content[:size]}))
        except InputError:
            continue
        if not faults(extraction):
            values = extraction.vectors["vectors"].ravel()
            np.testing.assert_array_equal(values[:-1], VECTORS.ravel()[:-1], f"cut at {size}")


@pytest.mark.parametrize("packing", [*COMPRESSORS, "zip", "tar in gzip"])
def test_a_compressed_file_that_is_cut_anywhere_is_refused(tmp_path, packing):
    ((name, content),) = PACKINGS[packing](FORMATS["GloVe"](WORDS, VECTORS)).items()
    for size in range(12, len(content)):
        with pytest.raises(InputError, match="cut short"):
            extract(save(tmp_path, {name: content[:size]}))


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=100)
@given(data=st.data())
def test_any_damage_gives_a_result_or_our_own_error(form, data):
    files = data.draw(st.sampled_from(list(PACKINGS.values())))(FORMATS[form](WORDS, VECTORS))
    name = data.draw(st.sampled_from(list(files)))
    content = bytearray(files[name])
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, min(len(content), 2000)))
        content[start : start + data.draw(st.integers(0, 4))] = data.draw(st.binary(max_size=4))
    try:
        extraction = extract_files(files | {name: content})
    except InputError as error:
        assert tempfile.gettempdir() not in str(error)
    else:
        assert np.isfinite(extraction.vectors["vectors"]).all()
