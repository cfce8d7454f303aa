"""A word's vector is the mean of its pieces' rows, as model2vec's `encode` gives it."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import chain

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from probing.arrays import Flags, Floats
from probing.sources.base import Extraction, Layer, Source
from probing.sources.io.files import File
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import CONFIG, SAFETENSORS, TOKENIZER, Folder, file_fingerprint
from probing.sources.neural.pieces import unknown_id
from probing.sources.pooling import Pool, pooled_positions
from probing.sources.static.array_headers import safetensors_matrix
from probing.sources.static.source import LAYER, MAX_DIMENSIONS
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import Target, word_of

MODULES = "modules.json"  # sentence-transformers' list of steps


class Model2Vec(Source):
    format = "model2vec"

    def __init__(self, folder: Folder, prefix: str, options: Options) -> None:
        self.name = folder.name
        self.folder = folder
        self.options = options
        if prefix + TOKENIZER not in folder.names:
            raise InputError(f"{self.name} has no {TOKENIZER}. Copy or download the whole model.")
        self._tokenizer = prefix + TOKENIZER
        self._weights = folder.path(prefix + SAFETENSORS)
        with self._translate_errors():
            table = safetensors_matrix(File(self._weights, f"{self.name}/{prefix}"))
            if table is None or not 0 < table.dimensions <= MAX_DIMENSIONS:
                raise ValueError(f"it holds no dense table of 1 to {MAX_DIMENSIONS:,} dimensions")
            self._normalizes = self._read_normalization()
        self._table = table
        self.layers = (Layer(LAYER, table.dimensions),)

    def extract(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        with self._translate_errors():
            pieces, found = self._split([word_of(target) for target in targets])
            vectors = self._means(pieces, progress)
        if not np.isfinite(vectors).all():
            raise InputError(
                f"{self.name} has vectors that are NaN or infinite. If training diverged, use an "
                "earlier epoch."
            )
        if self._normalizes:
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
            np.divide(vectors, lengths, out=vectors, where=lengths > 0)
        files = file_fingerprint([self._weights, self.folder.path(self._tokenizer)])
        fingerprint = hashlib.sha256(f"{files} {self._normalizes}".encode()).hexdigest()
        return Extraction({LAYER: vectors}, found, fingerprint, pooling=self.options.pooling)

    def own_checkpoint(self, checkpoint: object) -> Source | None:
        revision = self.folder.revision(checkpoint)
        prefix = self._tokenizer.removesuffix(TOKENIZER)
        return Model2Vec(revision, prefix, self.options) if revision else None

    def _read_normalization(self) -> bool:
        steps = []
        if MODULES in self.folder.names:
            modules = json.loads(self.folder.path(MODULES).read_bytes())
            steps = [module["type"].rpartition(".")[2] for module in modules]
        if others := sorted(set(steps) - {"StaticEmbedding", "Normalize"}):
            raise InputError(
                f"{self.name} passes its vectors through a {others[0]} module, which Linspector "
                "cannot apply. Load it yourself, and give probing.probe its encode function."
            )
        config = self.folder.json(CONFIG) if CONFIG in self.folder.names else {}
        return bool(config.get("normalize", "Normalize" in steps))

    def _split(self, words: list[str]) -> tuple[list[Sequence[int]], Flags]:
        """Each word's known pieces, and whether it has some and no unknown one."""
        text = json.dumps(self.folder.json(self._tokenizer))
        tokenizer, unknown = Tokenizer.from_str(text), unknown_id(text)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        split = [each.ids for each in tokenizer.encode_batch_fast(words, add_special_tokens=False)]
        found = np.array([bool(ids) and unknown not in ids for ids in split], dtype=np.bool_)
        known = ([piece for piece in ids if piece != unknown] for ids in split)
        return [pooled_positions(ids, self.options.pooling) for ids in known], found

    def _means(self, pieces: list[Sequence[int]], progress: Progress) -> Floats:
        ids = np.fromiter(chain.from_iterable(pieces), np.intp)
        with safe_open(self._weights, "numpy") as tensors:
            names = tensors.keys()
            weights = tensors.get_tensor("weights")[ids] if "weights" in names else None
            pool = Pool(pieces, weights=None if weights is None else weights.astype(np.float32))
            rows = pool.positions
            if "mapping" in names:  # a quantised vocabulary, in which pieces share rows
                rows = tensors.get_tensor("mapping")[rows].astype(np.intp)
        if len(rows) and not 0 <= rows.min() <= rows.max() < self._table.rows:
            raise ValueError(f"its tokenizer has pieces beyond its {self._table.rows:,} rows")
        return pool(self._table.take(rows, progress))

    def _translate_errors(self) -> AbstractContextManager[None]:
        return translate_errors(f"Could not read {self.name}", "Save or download the model again.")
