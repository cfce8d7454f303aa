"""A word's vector is the mean of its pieces' rows, as model2vec's `encode` gives it."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager

import numpy as np
from safetensors import safe_open
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from probing.arrays import Flags, Floats
from probing.sources.base import Extraction, Layer, Source
from probing.sources.io.files import File
from probing.sources.model2vec import CONFIG, TOKENIZER, WEIGHTS
from probing.sources.neural.failures import refusing
from probing.sources.neural.folder import Folder, file_fingerprint
from probing.sources.neural.pieces import unknown_id
from probing.sources.static.array_headers import safetensors_matrix
from probing.sources.static.source import LAYER, MAX_DIMENSIONS
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import Target, word_of

MODULES = "modules.json"  # sentence-transformers' list of steps
KEPT = {"mean": slice(None), "first": slice(1), "last": slice(-1, None)}


class Model2Vec(Source):
    format = "model2vec"

    def __init__(self, folder: Folder, prefix: str, options: Options) -> None:
        self.name = folder.name
        self.folder = folder
        self.options = options
        if prefix + TOKENIZER not in folder.names:
            raise InputError(f"{self.name} has no {TOKENIZER}. Copy or download the whole model.")
        self._tokenizer = prefix + TOKENIZER
        self._weights = folder.path(prefix + WEIGHTS)
        with self._refusing():
            table = safetensors_matrix(File(self._weights, f"{self.name}/{prefix}"))
            if table is None or not 0 < table.dimensions <= MAX_DIMENSIONS:
                raise ValueError(f"it holds no dense table of 1 to {MAX_DIMENSIONS:,} dimensions")
            self._normalizes = self._read_normalization()
        self._table = table
        self.layers = (Layer(LAYER, table.dimensions),)

    def extract(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        with self._refusing():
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

    def _split(self, words: list[str]) -> tuple[list[list[int]], Flags]:
        """Each word's known pieces, and whether it has some and no unknown one."""
        text = json.dumps(self.folder.json(self._tokenizer))
        tokenizer, unknown = Tokenizer.from_str(text), unknown_id(text)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        split = [each.ids for each in tokenizer.encode_batch_fast(words, add_special_tokens=False)]
        found = np.array([bool(ids) and unknown not in ids for ids in split], dtype=np.bool_)
        kept = KEPT[self.options.pooling]
        return [[piece for piece in ids if piece != unknown][kept] for ids in split], found

    def _means(self, pieces: list[list[int]], progress: Progress) -> Floats:
        counts = np.array([len(ids) for ids in pieces], dtype=np.intp)
        rows = np.array([piece for ids in pieces for piece in ids], dtype=np.intp)
        shares = 1 / np.repeat(counts, counts)
        with safe_open(self._weights, "numpy") as tensors:
            names = tensors.keys()
            if "weights" in names:
                shares *= tensors.get_tensor("weights")[rows]
            if "mapping" in names:  # a quantised vocabulary, in which pieces share rows
                rows = tensors.get_tensor("mapping")[rows].astype(np.intp)
        needed, columns = np.unique(rows, return_inverse=True)
        if len(needed) and not 0 <= needed[0] <= needed[-1] < self._table.rows:
            raise ValueError(f"its tokenizer has pieces beyond its {self._table.rows:,} rows")
        starts = np.concatenate([[0], np.cumsum(counts)])
        mixing = csr_array((shares.astype(np.float32), columns, starts), (len(pieces), len(needed)))
        vectors: Floats = mixing @ self._table.take(needed, progress)
        return vectors

    def _refusing(self) -> AbstractContextManager[None]:
        return refusing(f"Could not read {self.name}", "Save or download the model again.")
