"""One made-up table of vectors, written in every format."""

import bz2
import gzip
import json
import lzma
import struct
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import msgpack
import numpy as np
import safetensors.numpy

from probing.arrays import Floats
from probing.sources.static.fasttext import MAGIC
from probing.sources.static.spacy import string_hashes
from probing_data.compression import zstd

ASKED = 50_000  # about as many as the German tasks have; half of them are unknown
SYLLABLES = [start + vowel for start in "bdfghklmnprstwz" for vowel in ("a", "en", "i", "o", "ü")]
COMPRESSORS = {
    "gz": partial(gzip.compress, compresslevel=1),
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zst": zstd.compress,
}


def write_inputs(folder: Path, rows: int, dimensions: int) -> None:
    random = np.random.default_rng(0)
    numbers = random.choice(len(SYLLABLES) ** 4, rows + ASKED // 2, replace=False)
    syllables = np.transpose(np.unravel_index(numbers, [len(SYLLABLES)] * 4)).tolist()
    spellings = ["".join([SYLLABLES[syllable] for syllable in word]) for word in syllables]
    words = spellings[:rows]
    asked = words[:: max(rows // (ASKED // 2), 1)] + spellings[rows:]
    (folder / "asked.txt").write_bytes("\n".join(asked).encode())

    units = (random.standard_normal((rows, dimensions), dtype=np.float32) * 2000).astype(np.int16)
    vectors = units / np.float32(10_000)
    _write_text(folder, words, units)
    _write_word2vec(folder / "word2vec.bin", words, vectors)
    _write_fasttext(folder / "fasttext.bin", words, vectors)
    _write_matrices(folder, words, vectors)
    _pack(folder / "word2vec.txt")


def _write_text(folder: Path, words: list[str], units: np.ndarray) -> None:
    """Values are whole ten-thousandths, so that each is formatted only once."""
    spelled = np.array([b"%.4f" % (unit / 10_000) for unit in range(-(2**15), 2**15)], dtype=object)
    (folder / "projector").mkdir()
    with (
        (folder / "word2vec.txt").open("wb") as text,
        (folder / "projector/vectors.tsv").open("wb") as table,
    ):
        text.write(b"%d %d\n" % units.shape)
        for word, row in zip(words, units.astype(np.int32) + 2**15, strict=True):
            values = b" ".join(spelled[row].tolist()) + b"\n"
            text.write(word.encode() + b" " + values)
            table.write(values.replace(b" ", b"\t"))
    (folder / "projector/metadata.tsv").write_bytes("\n".join(words).encode())


def _write_word2vec(path: Path, words: list[str], vectors: Floats) -> None:
    with path.open("wb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, row in zip(words, vectors, strict=True):
            file.write(word.encode() + b" " + row.tobytes())


def _write_fasttext(path: Path, words: list[str], vectors: Floats) -> None:
    """As the official models: as many buckets as words, and n-grams of five characters."""
    rows, dimensions = vectors.shape
    with path.open("wb") as file:
        settings = (dimensions, 5, 5, 1, 5, 1, 2, 1, rows, 5, 5, 100, 1e-4)
        file.write(MAGIC + struct.pack("<13id3i2q", 12, *settings, rows, rows, 0, rows, -1))
        file.writelines(word.encode() + struct.pack("<xqx", 1) for word in words)
        file.writelines([struct.pack("<xqq", 2 * rows, dimensions), vectors.data, vectors.data])
        file.writelines([struct.pack("<xqq", rows, dimensions), vectors.data])


def _write_matrices(folder: Path, words: list[str], vectors: Floats) -> None:
    for name in ("matrix", "spacy"):
        (folder / name).mkdir()
        np.save(folder / name / "vectors.npy", vectors)
    safetensors.numpy.save_file({"vectors": vectors}, folder / "matrix/vectors.safetensors")
    (folder / "matrix/words.txt").write_bytes("\n".join(words).encode())
    np.savez(folder / "vectors.npz", words=words, vectors=vectors)
    rows = {key: row for row, key in enumerate(string_hashes(words))}
    (folder / "spacy/key2row").write_bytes(msgpack.packb(rows))
    (folder / "spacy/strings.json").write_bytes(json.dumps(sorted(words)).encode())


def _pack(text: Path) -> None:
    with zipfile.ZipFile(f"{text}.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(text, text.name)
    with tarfile.open(f"{text}.tar.gz", "w:gz", compresslevel=1) as tar:
        tar.add(text, text.name)
    for suffix, compress in COMPRESSORS.items():  # in pieces side by side, as pigz and pbzip2 do
        with text.open("rb") as plain, ThreadPoolExecutor() as pool:
            pieces = pool.map(compress, iter(partial(plain.read, 32 << 20), b""))
            Path(f"{text}.{suffix}").write_bytes(b"".join(pieces))
