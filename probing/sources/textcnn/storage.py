"""A TextCNN as one safetensors file, with its vocabulary and labels."""

import json
import math
from dataclasses import dataclass

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from probing.sources.io.files import CutShortError, File, damaged
from probing.textcnn.layout import EMBEDDING, MARK, OUTPUT, POOLED_SETS, shapes
from probing.textcnn.network import Origin, TextCnn
from probing.textcnn.settings import Settings
from probing.textcnn.vocabulary import MAX_WORDS, Vocabulary
from probing_data.errors import InputError

FORMAT = 1
UNSPACED_FORMAT = 2  # the same, but it cuts Thai and the like into characters
VOCABULARY = "vocabulary"  # UTF-8, a word a line; a tensor, so that the header stays small
MAX_VOCABULARY_BYTES = 100_000_000


def to_bytes(model: TextCnn) -> bytes:
    """Return the content of the file that stores `model`."""
    words = np.frombuffer("\n".join(model.vocabulary.words).encode(), dtype=np.uint8)
    origin = model.origin and model.origin._asdict()
    version = UNSPACED_FORMAT if model.vocabulary.unspaced else FORMAT
    about = json.dumps(
        {"format": version, "labels": model.labels, "origin": origin}, ensure_ascii=False
    )
    return safetensors.numpy.save({**model.weights, VOCABULARY: words}, {MARK: about})


@dataclass(frozen=True)
class Header:
    labels: list[str]
    words: int  # with the unknown one
    settings: Settings
    file_size: int
    origin: Origin | None
    unspaced: bool


def read_header(file: File) -> Header:
    """Read and check the header, which needs only the start of `file`."""
    end = 8 + int.from_bytes(file.head[:8], "little")
    try:
        entries = json.loads(file.head[8:end])
        about = json.loads(entries.pop("__metadata__")[MARK])
        version, labels = about["format"], about["labels"]
        origin = Origin(**about["origin"]) if about.get("origin") else None
        (text_bytes,) = entries.pop(VOCABULARY)["shape"]
        words, dimensions = entries[EMBEDDING]["shape"]
        kernels = entries[f"{OUTPUT}.weight"]["shape"][0] // len(POOLED_SETS)
        expected = shapes(words, dimensions, kernels, len(labels))
        if (
            {name: tuple(entry["shape"]) for name, entry in entries.items()} != expected
            or {entry["dtype"] for entry in entries.values()} != {"F32"}
            or {type(size) for size in (text_bytes, words, dimensions, kernels)} != {int}
            or {type(label) for label in labels} != {str}
            or not (1 < words <= MAX_WORDS + 1 and 0 < text_bytes <= MAX_VOCABULARY_BYTES)
        ):
            raise ValueError
        settings = Settings(kernels=kernels, dimensions=dimensions)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise damaged(file.name, "its header does not describe a TextCNN") from None
    if version not in (FORMAT, UNSPACED_FORMAT):
        raise InputError(f"{file.name} is from a newer Linspector. Upgrade, or train it again.")
    size = end + text_bytes + 4 * sum(map(math.prod, expected.values()))
    return Header(list(labels), words, settings, size, origin, version == UNSPACED_FORMAT)


def load(file: File) -> TextCnn:
    """Read a TextCNN from `file`, or raise `InputError` if it is damaged."""
    header = read_header(file)
    content = file.read(header.file_size + 1)
    if len(content) < header.file_size:
        raise CutShortError(file.name, f"it has {len(content):,} of {header.file_size:,} bytes")
    try:
        weights = safetensors.numpy.load(content)
        words = weights.pop(VOCABULARY).tobytes().decode().split("\n")
        vocabulary = Vocabulary(words, header.unspaced)
    except (SafetensorError, UnicodeError, KeyError):
        raise damaged(file.name, "its content does not match its header") from None
    if len(vocabulary) != header.words:
        raise damaged(file.name, "its vocabulary does not match its embedding")
    # Trained weights are near 1. Below this bound no sum in the network can overflow.
    if not all(np.all(np.abs(weight) < 1e3) for weight in weights.values()):
        raise damaged(file.name, "some of its weights are NaN or huge")
    return TextCnn(vocabulary, header.labels, weights, header.origin)
