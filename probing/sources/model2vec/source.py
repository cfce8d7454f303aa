"""A text's vector is the mean of its pieces' rows, as model2vec's `encode` gives it."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import chain

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from probing.arrays import Flags, Floats
from probing.sources.base import Extraction, Identity, Layer, Session, Source
from probing.sources.io.files import File
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import CONFIG, SAFETENSORS, TOKENIZER, Folder, file_fingerprint
from probing.sources.neural.pieces import unknown_id
from probing.sources.pooling import Pool, pooled_positions
from probing.sources.static.array_headers import safetensors_matrix
from probing.sources.static.source import LAYER, MAX_DIMENSIONS
from probing.spec import Options, Precision
from probing_data.errors import InputError
from probing_data.progress import Progress, silent
from probing_data.task import Target, WholeSentence, word_of

MODULES = "modules.json"  # sentence-transformers' list of steps


class Model2Vec(Source):
    format = "model2vec"

    def __init__(self, folder: Folder, prefix: str, options: Options) -> None:
        self.name = folder.name
        self.folder = folder
        self.options = options
        if prefix + TOKENIZER not in folder.names:
            raise InputError(f"{self.name} has no {TOKENIZER}. Copy or download the whole model.")
        self.tokenizer = prefix + TOKENIZER
        self.weights = folder.path(prefix + SAFETENSORS)
        with self.translate_errors():
            table = safetensors_matrix(File(self.weights, f"{self.name}/{prefix}"))
            if table is None or not 0 < table.dimensions <= MAX_DIMENSIONS:
                raise ValueError(f"it holds no dense table of 1 to {MAX_DIMENSIONS:,} dimensions")
            self.normalizes = self._read_normalization()
        self.table = table
        self.layers = (Layer(LAYER, table.dimensions),)

    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        with self.translate_errors():
            return _Model2VecSession(self)

    def own_checkpoint(self, checkpoint: object) -> Source | None:
        revision = self.folder.revision(checkpoint)
        prefix = self.tokenizer.removesuffix(TOKENIZER)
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

    def translate_errors(self) -> AbstractContextManager[None]:
        return translate_errors(f"Could not read {self.name}", "Save or download the model again.")


class _Model2VecSession(Session):
    """Holds the tokenizer. The table's rows are read as they are needed."""

    def __init__(self, source: Model2Vec) -> None:
        self._source = source
        text = json.dumps(source.folder.json(source.tokenizer))
        self._tokenizer, self._unknown = Tokenizer.from_str(text), unknown_id(text)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        with safe_open(source.weights, "numpy") as tensors:
            # A factor for each piece, and for a quantised vocabulary the row that each one shares.
            names = {"weights", "mapping"}.intersection(tensors.keys())
            self._by_piece = {name: tensors.get_tensor(name) for name in names}

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress = silent
    ) -> Extraction:
        source = self._source
        with source.translate_errors():
            pieces, found = self._split(targets)
            vectors = self._means(pieces, progress)
        if not np.isfinite(vectors).all():
            raise InputError(
                f"{source.name} has vectors that are NaN or infinite. If training diverged, use an "
                "earlier epoch."
            )
        if source.normalizes:
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
            np.divide(vectors, lengths, out=vectors, where=lengths > 0)
        return Extraction({LAYER: vectors}, found, pooling=source.options.pooling)

    def identify(self) -> Identity:
        source = self._source
        files = file_fingerprint([source.weights, source.folder.path(source.tokenizer)])
        fingerprint = hashlib.sha256(f"{files} {source.normalizes}".encode()).hexdigest()
        return Identity(fingerprint, "weights", source.folder.commit)

    def _split(self, targets: Sequence[Target]) -> tuple[list[Sequence[int]], Flags]:
        """Each one's known pieces, and whether it has some. A word may have no others."""
        texts = list(map(word_of, targets))
        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        known = [[piece for piece in each.ids if piece != self._unknown] for each in encodings]
        found = np.array(
            [
                bool(ids) and (isinstance(target, WholeSentence) or len(ids) == len(encoding))
                for target, ids, encoding in zip(targets, known, encodings, strict=True)
            ],
            dtype=np.bool_,
        )
        return [pooled_positions(ids, self._source.options.pooling) for ids in known], found

    def _means(self, pieces: list[Sequence[int]], progress: Progress) -> Floats:
        table, weights = self._source.table, None
        if "weights" in self._by_piece:
            ids = np.fromiter(chain.from_iterable(pieces), np.intp)
            weights = self._by_piece["weights"][ids].astype(np.float32)
        pool = Pool(pieces, weights=weights)
        rows = pool.positions
        if "mapping" in self._by_piece:
            rows = self._by_piece["mapping"][rows].astype(np.intp)
        if len(rows) and not 0 <= rows.min() <= rows.max() < table.rows:
            raise ValueError(f"its tokenizer has pieces beyond its {table.rows:,} rows")
        return pool(table.take(rows, progress))
