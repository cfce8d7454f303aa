"""A table of words and vectors, written in every way that Linspector reads, and read back."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from contextlib import ExitStack
from functools import partial

import msgpack
import numpy as np
import safetensors.numpy

from probing.sources import open_source
from probing.sources.static.spacy import string_hashes
from probing.spec import Options
from probing_data.compression import zstd

WORDS = ["Haus", "Häuser", "gehen", "ging", "Straße", "schön", "über", "Öfen"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 5)).round(4).astype(np.float32)


def extract(model, words=WORDS, language="de", member=None):
    with ExitStack() as cleanup:
        source = open_source(model, Options(language=language, member=member), cleanup)
        with source.session() as session:
            return session.embed(words, ["vectors"])


def assert_same(extraction, missing=()):
    found = np.array([word not in missing for word in WORDS])
    np.testing.assert_array_equal(extraction.found, found)
    np.testing.assert_array_equal(extraction.vectors["vectors"], VECTORS * found[:, None])


def kinds(extraction):
    return [notice.kind for notice in extraction.notices]


def save(folder, files):
    """Writes the files, and gives the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / next(iter(files))


def text(words=WORDS, vectors=VECTORS, *, header=True, separator=" ", end="\n", number="{:.9g}"):
    rows = [
        separator.join([word, *map(number.format, row.tolist())])
        for word, row in zip(words, vectors, strict=True)
    ]
    lines = [f"{len(rows)} {vectors.shape[1]}"] * header + rows
    return "".join(line + end for line in lines).encode(errors="surrogateescape")


def binary(words=WORDS, vectors=VECTORS, end=b""):
    rows = [
        word.encode(errors="surrogateescape") + b" " + row.tobytes() + end
        for word, row in zip(words, vectors, strict=True)
    ]
    return b"%d %d\n" % vectors.shape + b"".join(rows)


def lines(words=WORDS):
    return "".join(f"{word}\n" for word in words).encode()


def saved(writer, *arguments, **keywords):
    writer(buffer := io.BytesIO(), *arguments, **keywords)
    return buffer.getvalue()


def npy(array=VECTORS):
    return saved(np.save, array)


def spacy(words=WORDS, vectors=VECTORS):
    rows = {key: row for row, key in enumerate(string_hashes(words))}
    return {
        "vocab/vectors": npy(vectors),
        "vocab/key2row": msgpack.packb(rows),
        "vocab/strings.json": json.dumps(sorted([*words, "no vector"])).encode(),
        "config.cfg": b"[nlp]\n",
    }


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return buffer.getvalue()


def tarred(files, *entries):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        for entry in entries:
            archive.addfile(entry)
    return buffer.getvalue()


FORMATS = {
    "word2vec text": lambda *table: {"model": text(*table)},
    "GloVe": lambda *table: {"model": text(*table, header=False, number="{:.9e}")},
    "fastText text": lambda *table: {"model": text(*table, end=" \n")},
    "tabs": lambda *table: {"model": text(*table, separator="\t", end="\r\n")},
    "UTF-16": lambda *table: {"model": text(*table).decode().encode("utf-16")},
    "binary": lambda *table: {"model": binary(*table)},
    "binary with line feeds": lambda *table: {"model": binary(*table, end=b"\n")},
    "npy": lambda words, vectors: {"model": npy(vectors), "words": lines(words)},
    "npy by column": lambda words, vectors: {
        "model": npy(np.asfortranarray(vectors, ">f8")),
        "words": json.dumps(words).encode(),
    },
    "npz": lambda words, vectors: {"model": saved(np.savez, words=words, vectors=vectors)},
    "safetensors": lambda words, vectors: {
        "model": safetensors.numpy.save({"weight": vectors}),
        "words": json.dumps({word: row for row, word in enumerate(words)}).encode(),
    },
    "projector": lambda words, vectors: {
        "model": saved(np.savetxt, vectors, delimiter="\t"),
        "words": lines(words),
    },
    "spaCy": spacy,
}
COMPRESSORS = {
    "gzip": partial(gzip.compress, mtime=0),
    "bzip2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zstd": partial(zstd.compress, options={zstd.CompressionParameter.checksum_flag: 1}),
}


def _each(compress, files):
    return {name: compress(content) for name, content in files.items()}


PACKINGS = {
    "plain": lambda files: files,
    **{name: partial(_each, compress) for name, compress in COMPRESSORS.items()},
    "zip": lambda files: {"packed": zipped(files)},
    "tar": lambda files: {"packed": tarred(files)},
    "tar in gzip": lambda files: _each(COMPRESSORS["gzip"], {"packed": tarred(files)}),
    "gzip in tar": lambda files: {"packed": tarred(_each(COMPRESSORS["gzip"], files))},
}
