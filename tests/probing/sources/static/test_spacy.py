import msgpack
import numpy as np
import pytest

from probing import InputError
from probing.sources.static.spacy import string_hashes
from tests.probing.sources.tables import VECTORS, WORDS, assert_same, extract, save, spacy, zipped


def test_hashes_are_spacys():
    expected = {"coffee": 3197928453018144401, "apple": 8566208034543834098}
    assert string_hashes(list(expected)) == list(expected.values())


def test_a_package_is_read_as_a_wheel_and_installed(tmp_path):
    files = {f"de_core/de_core-3.8.0/{name}": content for name, content in spacy().items()}
    files |= {"de_core/meta.json": b'{"lang": "de"}', "de_core-3.8.0.dist-info/RECORD": b"a,,\n"}
    assert_same(extract(save(tmp_path, {"de_core.whl": zipped(files)})))
    save(tmp_path, files)
    assert_same(extract(tmp_path / "de_core"))


def test_words_of_a_pruned_model_share_rows(tmp_path):
    rows = [2, 0, 2, 1, 0, 0, 1, 2]
    table = msgpack.packb(dict(zip(string_hashes(WORDS), rows, strict=True)))
    save(tmp_path, spacy(WORDS, VECTORS[:3]) | {"vocab/key2row": table})
    np.testing.assert_array_equal(extract(tmp_path).vectors["vectors"], VECTORS[rows])


def test_words_that_are_also_spacys_labels_have_their_own_rows(tmp_path):
    keys = [*string_hashes(["Number", "x"]), 432, 415, 449, 101]
    table = msgpack.packb({key: row for row, key in enumerate(keys)})
    save(tmp_path, spacy(["Number", "x"], VECTORS[:6]) | {"vocab/key2row": table})
    extraction = extract(tmp_path, ["Number", "x", "number", "det", "root", "X"])
    np.testing.assert_array_equal(extraction.vectors["vectors"], VECTORS[:6])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (spacy([], np.zeros((0, 0), dtype=np.float32)), "no word vectors"),
        (spacy() | {"vocab/vectors.cfg": b'{"mode": "floret"}'}, "floret"),
        (spacy(WORDS, VECTORS[:3]), "key2row is damaged"),
    ],
)
def test_a_model_without_a_table_of_words_says_why(tmp_path, files, cause):
    save(tmp_path, files)
    with pytest.raises(InputError, match=cause):
        extract(tmp_path)
