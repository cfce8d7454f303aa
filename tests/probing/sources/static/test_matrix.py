import csv
import json

import numpy as np
import pytest

import probing
from probing import InputError
from probing.sources import SeveralModelsError
from tests.probing.sources.tables import (
    VECTORS,
    WORDS,
    assert_same,
    extract,
    kinds,
    lines,
    npy,
    save,
    saved,
    text,
)

METADATA = lines(["Tag\tWord", *(f"NOUN\t{word}" for word in WORDS)])
NUMBERED = list(enumerate(WORDS))
WORD_LISTS = {
    "from Windows": b"\xef\xbb\xbf" + lines().replace(b"\n", b" \r\n"),
    "UTF-16": lines().decode().encode("utf-16"),
    "no last line feed": lines()[:-1],
    "blank lines": lines().replace(b"\n", b"\n\n"),
    "carriage returns alone": b"\xef\xbb\xbf" + lines().replace(b"\n", b"\r"),
    "CSV from R": lines(['"","x"', *(f'"{row}","{word}"' for row, word in NUMBERED)]),
    "typed CSV": lines(["id, word", *(f"{row}, {word} " for row, word in NUMBERED), ",", ","]),
    "a header": lines(["Word", *WORDS]),
    "with counts": lines(f"{word} {90 - row}" for row, word in NUMBERED),
    "with numbers": lines(f"{row}\t{word}" for row, word in NUMBERED),
    "CSV from pandas": lines([",0", *(f"{row},{word}" for row, word in NUMBERED)]),
    "unknown column names": lines(["Wort\tZahl", *(f"{word}\t{row}" for row, word in NUMBERED)]),
    "JSON from row to word": json.dumps(dict(NUMBERED[::-1])).encode(),
    "JSON from word to row": json.dumps({word: row for row, word in NUMBERED[::-1]}).encode(),
    "an array of text": npy(np.array(WORDS)),
    "an array with the big end first": npy(np.array(WORDS, dtype=">U9")),
    "an array of bytes": npy(np.array([word.encode() for word in WORDS])),
}


@pytest.mark.parametrize("form", WORD_LISTS)
def test_the_word_list_is_found_by_its_length(tmp_path, form):
    others = {"README": b"Vectors\nof words\n", "de.vec": text(header=False), "x.json": b'{"a": '}
    path = save(tmp_path, {"matrix.npy": npy(), "list": WORD_LISTS[form], **others})
    assert_same(extraction := extract(path))
    assert ["words of list," in notice.text for notice in extraction.notices] == [True]


TASKS = {
    "two columns": lines(f"{word}\t{'AB'[row % 2]}" for row, word in NUMBERED[::-1]),
    "a header": lines(["word,label", *(f"{word},{row % 2}" for row, word in NUMBERED[::-1])]),
    "spaces": lines(f"{word} {row % 2}" for row, word in NUMBERED[::-1]),
    "scores": lines(f"{word}\t{row}.5" for row, word in [("score", "word"), *NUMBERED[::-1]]),
    "pairs": lines(f"{word}\t{word}s\t{row}" for row, word in NUMBERED[::-1]),
}


@pytest.mark.parametrize("form", TASKS)
@pytest.mark.parametrize(
    "matrix",
    [npy(), saved(np.savez, VECTORS), saved(np.savetxt, VECTORS)],
    ids=["npy", "npz", "text"],
)
def test_a_task_is_never_a_word_list(tmp_path, matrix, form):
    path = save(tmp_path, {"case.data": matrix, "case.tsv": TASKS[form]})
    with pytest.raises(InputError, match=r"case\.tsv has as many rows, but it has labels"):
        extract(path)
    save(tmp_path, {"list": lines()})
    assert_same(extract(path))


def test_a_table_with_labels_is_a_word_list_if_it_is_named_so(tmp_path):
    assert_same(extract(save(tmp_path, {"de.npy": npy(), "de.words.txt": METADATA})))


def test_the_words_in_an_npz_rule_out_its_neighbours(tmp_path):
    arrays = saved(np.savez, vectors=VECTORS, words=WORDS)
    extraction = extract(save(tmp_path, {"de.npz": arrays, "vectors.txt": lines(WORDS[::-1])}))
    assert_same(extraction)
    assert kinds(extraction) == []


@pytest.mark.parametrize(("layers", "has_words"), [(3, True), (3, False), (101, True)])
def test_saved_layers_are_one_model_whose_unknown_words_stay_unknown(tmp_path, layers, has_words):
    arrays = {f"hidden.{n}": VECTORS + n for n in range(layers)}
    found = np.array([word != "ging" for word in WORDS])
    words = {"words": WORDS} if has_words else {}
    path = save(tmp_path, {"acts.npz": saved(np.savez, **arrays, found=found, **words)})
    save(tmp_path, {"list": lines(WORDS[::-1] if has_words else WORDS)})
    notices = []
    again = probing.embed(path, WORDS[::-1], on_notice=notices.append)
    assert list(again) == [*arrays, "found"]
    for name, array in {**arrays, "found": found}.items():
        np.testing.assert_array_equal(again[name], array[::-1])
    assert [notice.kind for notice in notices] == ([] if has_words else ["word-list"])
    one = extract(path, member="hidden.2")
    np.testing.assert_array_equal(one.vectors["vectors"], VECTORS + 2)
    assert (one.lookup.matched["as written"], one.lookup.unknown_examples) == (7, ("ging",))


def test_a_number_that_is_no_character_spoils_only_its_word(tmp_path):
    words = npy(np.array(WORDS)).replace(b"H\0\0\0", b"\xff" * 4, 1)
    assert_same(extract(save(tmp_path, {"m.npy": npy(), "list": words})), missing=["Haus"])


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_word_in_csv_may_hold_commas_and_quotes(tmp_path, quoting):
    words = [",", '"', "1,5", 'sagt "ja"', *WORDS[4:]]
    with (tmp_path / "list").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=quoting).writerows([("id", "word"), *enumerate(words)])
    assert_same(extract(save(tmp_path, {"m.npy": npy()}), words))


def test_in_the_projectors_metadata_quotes_are_part_of_a_word(tmp_path):
    words = ['"', '"über"', *WORDS[2:]]
    metadata = lines(["word\tcount", *(f"{word}\t1" for word in words)])
    assert_same(extract(save(tmp_path, {"m.npy": npy(), "list": metadata}), words))


def test_a_header_does_not_make_up_for_a_missing_word(tmp_path):
    metadata = lines(["word\tcount", *(f"{word}\t1" for word in WORDS[:-1])])
    with pytest.raises(InputError, match="8 rows, but list lists 7 words"):
        extract(save(tmp_path, {"m.npy": npy(), "list": metadata}))


def test_a_blank_line_can_be_a_word(tmp_path):
    padded = np.concatenate([np.ones((1, 5)), VECTORS])
    assert_same(extract(save(tmp_path, {"m.npy": npy(padded), "list": lines(["", *WORDS])})))


def test_two_different_lists_are_told_apart_only_by_name(tmp_path):
    path = save(tmp_path, {"de.npy": npy(), "a.txt": lines(), "copy.txt": lines()})
    assert_same(extract(path))
    save(tmp_path, {"b.txt": lines(WORDS[::-1])})
    with pytest.raises(InputError, match=r"a\.txt and b\.txt"):
        extract(path)
    save(tmp_path, {"de.words.txt": lines()})
    assert_same(extract(path))


@pytest.mark.parametrize("words", [WORDS[1:], ["<pad>", *WORDS]])
def test_a_list_of_another_length_is_refused(tmp_path, words):
    with pytest.raises(InputError, match=f"8 rows, but words.txt lists {len(words)} words"):
        extract(save(tmp_path, {"de.npy": npy(), "words.txt": lines(words)}))


def test_an_npz_may_have_its_words_outside_and_several_matrices(tmp_path):
    arrays = saved(np.savez_compressed, input=VECTORS, output=VECTORS + 1)
    path = save(tmp_path, {"de.npz": arrays, "words.txt": lines()})
    with pytest.raises(SeveralModelsError):
        extract(path)
    assert_same(extract(path, member="input"))
    assert_same(extract(tmp_path, member="input.npy"))


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float64"])
def test_safetensors_of_other_precisions_equal_torchs(tmp_path, name):
    import safetensors.torch
    import torch

    tensor = torch.from_numpy(VECTORS).to(getattr(torch, name))
    content = safetensors.torch.save({"bias": torch.ones(3), "weight": tensor}, {"by": "us"})
    extraction = extract(save(tmp_path, {"de": content, "words.txt": lines()}))
    np.testing.assert_array_equal(extraction.vectors["vectors"], tensor.float().numpy())


def test_a_cut_behind_the_needed_rows_is_refused(tmp_path):
    with pytest.raises(InputError, match="cut short"):
        extract(save(tmp_path, {"de.npy": npy()[:-1], "words.txt": lines()}), WORDS[:1])


@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_lines_of_numbers_alone_are_a_matrix_not_keys(tmp_path, separator):
    path = save(tmp_path, {"vectors.tsv": saved(np.savetxt, VECTORS, delimiter=separator)})
    with pytest.raises(InputError, match="without its word list"):
        extract(path)
    save(tmp_path, {"metadata.tsv": METADATA})
    assert_same(extract(tmp_path))


@pytest.mark.parametrize(
    "saving", [{"header": "0,1,2,3,4", "comments": ""}, {"header": "my vectors"}, {"fmt": '"%.9g"'}]
)
def test_lines_of_numbers_may_have_a_heading_or_quotes(tmp_path, saving):
    numbers = saved(np.savetxt, VECTORS, delimiter=",", **saving)
    assert_same(extract(save(tmp_path, {"vectors.csv": numbers, "words.txt": lines()})))


@pytest.mark.parametrize("header", [[], ["label\tWort"]])
def test_a_column_of_tags_is_not_taken_for_the_words(tmp_path, header):
    metadata = lines([*header, *(f"NOUN\t{word}" for word in WORDS)])
    assert_same(extract(save(tmp_path, {"m.npy": npy(), "m.words.txt": metadata})))
