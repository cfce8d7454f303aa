"""Reading streams, and the limits that keep hostile files cheap."""

import gzip
import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest

from probing import InputError
from probing.sources.io.files import File
from tests.probing.sources.tables import (
    COMPRESSORS,
    FORMATS,
    WORDS,
    assert_same,
    binary,
    extract,
    lines,
    npy,
    save,
    tarred,
    text,
    zipped,
)

MEBIBYTE = 1 << 20


@contextmanager
def memory_below(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
def test_streams_joined_by_cat_are_one_file(tmp_path, compress):
    assert_same(extract(save(tmp_path, {"de": compress(text()[:99]) + compress(text()[99:])})))


def test_a_file_compressed_twice_is_read(tmp_path):
    assert_same(extract(save(tmp_path, {"de": gzip.compress(gzip.compress(text()))})))


def test_progress_rises_to_the_end_of_a_compressed_file(tmp_path):
    content = np.random.default_rng(0).bytes(4 * MEBIBYTE)
    shares = []
    file = File(save(tmp_path, {"noise": gzip.compress(content, 1)}))
    with file.open(lambda step, done: shares.append(done)) as stream:
        assert b"".join(stream.blocks()) == content
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1


@pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
def test_a_bomb_of_sound_rows_is_refused(tmp_path, compress):
    row = b"Maus" + b" 0.25" * 500 + b"\n"
    path = save(tmp_path, {"bomb": compress(row * 400) * 2000})
    with memory_below(40 * MEBIBYTE), pytest.raises(InputError, match="decompression bomb"):
        extract(path)


@pytest.mark.parametrize("pack", [zipped, lambda files: gzip.compress(tarred(files))])
def test_a_bomb_in_an_archive_is_refused(tmp_path, pack):
    path = save(tmp_path, {"bomb": pack({"config.json": b"{}", "weights": bytes(40 * MEBIBYTE)})})
    with pytest.raises(InputError, match="decompression bomb"):
        extract(path)


def test_the_limit_holds_across_nested_archives(tmp_path):
    weights = (np.random.default_rng(0).bytes(256) + bytes(40_000)) * 1000
    inner = zipped({"config.json": b"{}", "weights": weights})
    assert len(weights) < 200 * len(inner)
    with pytest.raises(InputError, match=r"^bomb unpacks"):
        extract(save(tmp_path, {"bomb": zipped({"inner": inner})}))


@pytest.mark.parametrize("start", [b"Haus 0.5", b"8 5\nHaus", text(header=False) * 20])
def test_a_line_of_a_gigabyte_is_refused(tmp_path, start):
    path = save(tmp_path, {"long": start + b" 0.5" * (MEBIBYTE // 2)})
    with path.open("r+b") as file:
        file.truncate(1 << 30)
    with memory_below(40 * MEBIBYTE), pytest.raises(InputError, match="line longer than"):
        extract(path)


@pytest.mark.parametrize(
    "content",
    [
        text().replace(b"8 5", b"1000000000000 5", 1),
        binary().replace(b"8 5", b"1000000000000 5", 1),
        binary().replace(b"8 5", b"8 1000000000000", 1),
        npy().replace(b"(8, 5), }" + b" " * 12, b"(1000000000000, 5), }"),
    ],
    ids=["text", "binary", "binary width", "npy"],
)
def test_a_header_that_claims_a_trillion_is_refused(tmp_path, content):
    with pytest.raises(InputError, match=r"1,000,000,000,000 \w+; the limit"):
        extract(save(tmp_path, {"model": content, "words": lines()}))


@pytest.mark.parametrize("form", ["binary", "npy", "npz", "safetensors"])
def test_memory_follows_the_rows_kept(tmp_path, form):
    vectors = np.ones((10_000, 1_000), dtype=np.float32)
    words = [*WORDS, *(f"w{row}" for row in range(len(vectors) - len(WORDS)))]
    path = save(tmp_path, FORMATS[form](words, vectors))
    with memory_below(vectors.nbytes / 3):
        assert extract(path, words[::100]).found.all()
