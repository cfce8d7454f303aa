"""Telling the Hub's names and revisions from mistyped paths."""

import os
import re
from dataclasses import dataclass

_PART = r"(?![\w.-]*(?:\.\.|--))\w(?:[\w.-]{0,94}\w)?"
NAME = re.compile(rf"{_PART}(/{_PART})?", re.ASCII)
REVISION = re.compile(rf"{_PART}(/{_PART}){{0,4}}", re.ASCII)
FILE_SUFFIX = re.compile(
    r"\.(vec|vectors|txt|[ct]sv|bin|emb|w2v|kv|model|ftz|magnitude|np[yz]|jsonl?|pkl|h5|hdf5|th|pt"
    r"|pth|ckpt|safetensors|onnx|gguf|zip|tar|t?gz|bz2|xz|zst|7z)\Z",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Revision:
    """A branch, tag or commit of a Hub model, as a checkpoint. Never taken for a path."""

    name: str


def looks_like_path(text: str) -> bool:
    """Whether it ends like a file, or starts with a folder that is here."""
    folder, slash, _ = text.partition("/")
    return bool(FILE_SUFFIX.search(text) or (slash and os.path.isdir(folder)))  # noqa: PTH112
