"""Static vectors of pieces, as model2vec and sentence-transformers' StaticEmbedding save them.

This module only recognises them, and imports nothing heavy.
"""

import re
from pathlib import Path

from probing.sources.base import Source
from probing.sources.io.files import File
from probing.sources.neural.failures import require_extra
from probing.sources.neural.folder import CONFIG, SAFETENSORS, TOKENIZER, Folder
from probing.spec import Options
from probing_data.errors import InputError

PREFIXES = ("", "0_StaticEmbedding/")
TABLE = re.compile(rb'"(embeddings|embedding\.weight)"\s*:')


def open_folder(folder: Path, name: str, options: Options) -> Source | None:
    return open_files(Folder(folder, name), options)


def open_files(folder: Folder, options: Options) -> Source | None:
    for prefix in PREFIXES:
        chosen = options.member in (None, prefix + SAFETENSORS, prefix.rstrip("/"))
        if chosen and prefix + SAFETENSORS in folder.names and _is_ours(folder, prefix):
            require_extra("model2vec", folder.name)
            from probing.sources.model2vec.source import Model2Vec

            return Model2Vec(folder, prefix, options)
    return None


def _is_ours(folder: Folder, prefix: str) -> bool:
    """By the config where it tells, so that no transformer's weights are downloaded for this."""
    try:
        kind = folder.json(CONFIG).get("model_type") if CONFIG in folder.names else None
    except InputError:  # another library's config, which need not be JSON
        kind = None
    if kind or prefix + TOKENIZER not in folder.names:
        return kind == "model2vec"
    head = File(folder.path(prefix + SAFETENSORS)).head
    return bool(TABLE.search(head[8 : 8 + int.from_bytes(head[:8], "little")]))
