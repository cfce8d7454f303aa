"""Embedding words from a file: `python -m benchmarks.baselines.formats BASELINE FILE WORDS OUT`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


def gensim_text(path: Path) -> Any:
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(path)


def gensim_binary(path: Path) -> Any:
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(path, binary=True)


def gensim_fasttext(path: Path) -> Any:
    from gensim.models.fasttext import load_facebook_vectors

    return load_facebook_vectors(str(path))


def fasttext_library(path: Path) -> Any:
    import fasttext

    return fasttext.load_model(str(path))


def decompress(path: Path) -> None:
    """Only read the content of `path`, with Python's own module for it."""
    from importlib import import_module
    from zipfile import ZipFile

    zstd = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    modules = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": zstd}
    if path.suffix == ".zip":
        with ZipFile(path) as archive:
            archive.testzip()
        return
    with import_module(modules[path.suffix]).open(path) as stream:
        while stream.read(1 << 20):
            pass


def embed(load: Callable[[Path], Any], path: Path, words: Path, out: Path) -> None:
    import numpy as np

    model = load(path)
    has_subwords = load in (gensim_fasttext, fasttext_library)
    asked = words.read_text(encoding="utf-8").split()
    known = {word: model[word] for word in asked if has_subwords or word in model}
    zero = np.zeros_like(next(iter(known.values())))
    np.savez(out, vectors=np.array([known.get(word, zero) for word in asked]))


if __name__ == "__main__":
    baseline, (path, words, out) = globals()[sys.argv[1]], map(Path, sys.argv[2:])
    decompress(path) if baseline is decompress else embed(baseline, path, words, out)
