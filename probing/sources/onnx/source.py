"""An ONNX encoder with its tokenizer file, run by onnxruntime."""

import posixpath
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np

from probing.arrays import Floats
from probing.sources.base import Extraction, Layer, Source
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import Folder, file_fingerprint
from probing.sources.neural.inputs import batches_of, plan_inputs
from probing.sources.neural.pieces import Tokenization
from probing.sources.neural.sharing import shared_vectors
from probing.sources.neural.store import LayerStore
from probing.sources.onnx.graph import Graph
from probing.sources.onnx.runtime import INPUTS, Runtime
from probing.sources.onnx.tokenizer import find_tokenizer, load_tokenization, max_length
from probing.spec import Options
from probing_data.progress import Progress, silent
from probing_data.task import Target

BATCH_TOKENS = 1024
REMEDY = "Export the encoder for feature extraction, with its tokenizer.json."


class OnnxEncoder(Source):
    format = "ONNX encoder"

    def __init__(self, folder: Folder, file: str, options: Options) -> None:
        self.name = folder.name
        self.folder = folder
        self.file = file
        self.options = options
        beside = file.removesuffix(Path(file).name)
        self._tokenizer = find_tokenizer(folder, beside)
        path = folder.path(file)
        with self._translate_errors("read"):
            graph = Graph(path)
            if "input_ids" not in graph.inputs or not set(graph.inputs) <= set(INPUTS):
                taken = ", ".join(list(graph.inputs)[:5]) or "no input"
                raise ValueError(f"it takes {taken}, but an encoder takes {', '.join(INPUTS)}")
            data = graph.data_files()
            for place in map(Path, data):
                if ".." in place.parts or place.is_absolute():
                    raise ValueError(f"it refers to {place.name} outside its folder")
            self._data = [posixpath.normpath(beside + name) for name in data]
            self._precision = graph.precision
            layers = graph.layers()
            if not layers:
                raise ValueError("none of its outputs has a vector for each piece")
        self._tensors = {layer.name: tensor for layer, tensor in layers.items()}
        self.layers = tuple(layers)
        if not all(layer.width > 0 for layer in layers):  # some exports leave the widths open
            tokenization, _ = load_tokenization(folder, self._tokenizer, options.language)
            session = self._start(list(self._tensors), tokenization, silent)
            widths = [state.shape[2] for state in self._try(session, tokenization)]
            self.layers = tuple(map(Layer, self._tensors, widths))

    def extract(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        progress(f"Loading {self.name}", 0)
        tokenization, notices = load_tokenization(
            self.folder, self._tokenizer, self.options.language
        )
        session = self._start(layers, tokenization, progress)
        widths = {layer.name: layer.width for layer in self.layers}
        length = session.fixed_length or max_length(self.folder, self._tokenizer)
        with self._translate_errors("run"):
            output = self._try(session, tokenization)[-1]
            if layers[-1] != "hidden.0" and tokenization.is_causal(output):
                raise ValueError("it is a decoder, which is probed from its PyTorch weights")
            plan = plan_inputs(targets, tokenization, self.options, length)
        store = LayerStore(self.name, {layer: widths[layer] for layer in layers}, len(targets))
        batches = batches_of(plan.inputs, BATCH_TOKENS)
        for number, batch in enumerate(batches):
            progress(f"Running {self.name}", number / len(batches))
            with self._translate_errors("run"):
                for layer, state in zip(layers, session.states(batch.ids), strict=True):
                    pieces = state.reshape(batch.ids.size, widths[layer])[batch.pool.positions]
                    store.write(layer, batch.rows, batch.pool(pieces))
        fingerprint = file_fingerprint(map(self.folder.path, [self.file, *self._data]))
        notices += plan.notices + shared_vectors(plan, targets, layers, self.options.pooling)
        return Extraction(
            store, plan.found, fingerprint, self._precision, self.options.pooling, notices=notices
        )

    def own_checkpoint(self, checkpoint: Any) -> Source | None:
        revision = self.folder.revision(checkpoint)
        return OnnxEncoder(revision, self.file, self.options) if revision else None

    def _start(
        self, layers: Sequence[str], tokenization: Tokenization, progress: Progress
    ) -> Runtime:
        for name in self._data:
            self.folder.path(name, progress)
        tensors = [self._tensors[layer] for layer in layers]
        with self._translate_errors("load"):
            path = self.folder.path(self.file)
            return Runtime(path, tensors, tokenization, self.options.device)

    def _try(self, session: Runtime, tokenization: Tokenization) -> list[Floats]:
        with self._translate_errors("run"):
            return session.states(np.array(tokenization.samples()))

    def _translate_errors(self, verb: str) -> AbstractContextManager[None]:
        return translate_errors(f"Could not {verb} {self.file} of {self.name}", REMEDY)
