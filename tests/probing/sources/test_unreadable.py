import gzip
import pickle

import numpy as np
import pytest
import safetensors.numpy
from gensim.models import KeyedVectors, Word2Vec

from probing import InputError
from probing.sources import check_start
from tests.probing.sources.tables import (
    COMPRESSORS,
    FORMATS,
    PACKINGS,
    VECTORS,
    WORDS,
    extract,
    lines,
    npy,
    save,
    saved,
    text,
    zipped,
)

NOISE = np.random.default_rng(0).bytes(1_500_000)
TORCH_MAGIC = pickle.dumps(0x1950A86A20F9469CFC6C, protocol=2)
PARTS = [
    (zipped({"archive/data.pkl": b"\x80\x02"}), "only a model's weights"),
    (TORCH_MAGIC, "only a model's weights"),
    (safetensors.numpy.save({"a": VECTORS, "b": VECTORS + 1}), "only a model's weights"),
    (b"\x08\x07\x12\x07pytorch", "tokenizer.json"),
    (npy(), "without its word list"),
]
NO_MODELS = [
    (b"%PDF-1.7\n", "PDF"),
    (b"\n<!DOCTYPE html>\n", "web page"),
    (pickle.dumps(KeyedVectors(5)), r"gensim pickle.*KeyedVectors\.load"),
    (pickle.dumps(Word2Vec(), protocol=2), "gensim pickle.*'wv'"),
    (pickle.dumps(dict(zip(WORDS, VECTORS, strict=True))), "Python pickle"),
    (b"\x89HDF\r\n\x1a\n", "HDF5"),
    (b"7z\xbc\xaf\x27\x1c", "7-Zip"),
]
OTHERS = [
    (b"", "is empty"),
    (b"10 5\n", "no rows"),
    (b'{"Haus": [0.1, 0.2]}', "JSON"),
    (lines(), "no format"),
    (b"der 100\ndie 90\ndas 80\n", "no format"),
    (text([f"{n},{word}" for n, word in enumerate(WORDS)], header=False, separator=","), "index"),
    (text(header=False, separator="\t", end="\tNOUN\n"), "other columns"),
    (text(WORDS, -abs(VECTORS)).replace(b"-", "−".encode()), "numbers such as -0.25"),
    (text(end="\r"), "carriage return"),
    (text().decode().encode("utf-16-le"), "byte-order mark"),
    (npy(np.zeros((2, 2, 2))), "not a matrix"),
    (npy(np.array([{}], dtype=object)), "pickled objects"),
]


def cause_as_id(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(("content", "cause"), PARTS + NO_MODELS + OTHERS, ids=cause_as_id)
@pytest.mark.parametrize("packing", ["plain", "gzip", "zip"])
def test_a_file_that_cannot_be_read_is_told_what_it_is(tmp_path, packing, content, cause):
    with pytest.raises(InputError, match=cause):
        extract(save(tmp_path, PACKINGS[packing]({"model.vec": content})))


def test_a_pickle_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    archive = saved(np.savez, words=np.array([Trap()] * len(WORDS)), vectors=VECTORS)
    for content in (pickle.dumps(Trap()), archive):
        with pytest.raises(InputError, match="pickle"):
            extract(save(tmp_path, {"model": content}))
    assert not (tmp_path / "ran").exists()


def check(folder, content):
    check_start(save(folder, {"upload": content[: 1 << 20]}), size=len(content))


@pytest.mark.parametrize(("start", "cause"), NO_MODELS, ids=cause_as_id)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("rest", [b"", NOISE], ids=["whole", "start"])
def test_an_upload_that_is_no_model_is_refused_by_its_start(tmp_path, rest, pack, start, cause):
    with pytest.raises(InputError, match=cause):
        check(tmp_path, pack(start + rest))


@pytest.mark.parametrize(("start", "cause"), PARTS, ids=cause_as_id)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("rest", [b"", NOISE], ids=["whole", "start"])
def test_an_upload_that_is_part_of_a_model_goes_on(tmp_path, rest, pack, start, cause):
    assert check(tmp_path, pack(start + rest)) is None


@pytest.fixture(scope="module")
def large_table():
    words = [f"wört{number}" for number in range(1_000)]
    return words, np.random.default_rng(0).normal(size=(len(words), 350)).astype(np.float32)


@pytest.mark.parametrize(
    ("form", "packing"),
    [(form, "plain") for form in FORMATS]
    + [("binary", packing) for packing in [*COMPRESSORS, "zip", "tar in gzip"]],
)
def test_an_upload_is_not_refused_for_being_incomplete(tmp_path, large_table, form, packing):
    content = next(iter(PACKINGS[packing](FORMATS[form](*large_table)).values()))
    assert len(content) > 1 << 20
    assert check(tmp_path, content) is None
