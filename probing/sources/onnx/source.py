"""An ONNX encoder with its tokenizer file, run by onnxruntime."""

import posixpath
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np

from probing.arrays import Floats
from probing.sources.base import Extraction, Identity, Layer, Session, Source
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import Folder, file_fingerprint
from probing.sources.neural.inputs import batches_of, plan_inputs
from probing.sources.neural.pieces import Tokenization
from probing.sources.neural.store import LayerStore
from probing.sources.onnx.graph import Graph
from probing.sources.onnx.runtime import INPUTS, Runtime
from probing.sources.onnx.tokenizer import find_tokenizer, load_tokenization, max_length
from probing.spec import Options, Precision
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
        self.tokenizer = find_tokenizer(folder, beside)
        path = folder.path(file)
        with self.translate_errors("read"):
            graph = Graph(path)
            if "input_ids" not in graph.inputs or not set(graph.inputs) <= set(INPUTS):
                taken = ", ".join(list(graph.inputs)[:5]) or "no input"
                raise ValueError(f"it takes {taken}, but an encoder takes {', '.join(INPUTS)}")
            data = graph.data_files()
            for place in map(Path, data):
                if ".." in place.parts or place.is_absolute():
                    raise ValueError(f"it refers to {place.name} outside its folder")
            self.data_files = [posixpath.normpath(beside + name) for name in data]
            self.precision = graph.precision
            layers = graph.layers()
            if not layers:
                raise ValueError("none of its outputs has a vector for each piece")
        self._tensors = {layer.name: tensor for layer, tensor in layers.items()}
        self.layers = tuple(layers)
        if not all(layer.width > 0 for layer in layers):  # some exports leave the widths open
            tokenization, _ = load_tokenization(folder, self.tokenizer, options.language)
            runtime = self.start(list(self._tensors), tokenization, silent)
            widths = [state.shape[2] for state in self.run_samples(runtime, tokenization)]
            self.layers = tuple(map(Layer, self._tensors, widths))

    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        progress(f"Loading {self.name}", 0)
        return _OnnxSession(self)

    def own_checkpoint(self, checkpoint: Any) -> Source | None:
        revision = self.folder.revision(checkpoint)
        return OnnxEncoder(revision, self.file, self.options) if revision else None

    def start(
        self, layers: Sequence[str], tokenization: Tokenization, progress: Progress
    ) -> Runtime:
        for name in self.data_files:
            self.folder.path(name, progress)
        tensors = [self._tensors[layer] for layer in layers]
        with self.translate_errors("load"):
            path = self.folder.path(self.file)
            return Runtime(path, tensors, tokenization, self.options.device)

    def run_samples(self, runtime: Runtime, tokenization: Tokenization) -> list[Floats]:
        with self.translate_errors("run"):
            return runtime.states(np.array(tokenization.samples()))

    def translate_errors(self, verb: str) -> AbstractContextManager[None]:
        return translate_errors(f"Could not {verb} {self.file} of {self.name}", REMEDY)


class _OnnxSession(Session):
    """The graph is cut off above the layers in use, so only further layers start it again."""

    def __init__(self, source: OnnxEncoder) -> None:
        self._source = source
        self._tokenization, self._notices = load_tokenization(
            source.folder, source.tokenizer, source.options.language
        )
        self._runtime: Runtime | None = None
        self._outputs: list[str] = []  # the layers that the runtime gives

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress = silent
    ) -> Extraction:
        source, runtime = self._source, self._runtime_for(layers, progress)
        widths = {layer.name: layer.width for layer in source.layers}
        length = runtime.fixed_length or max_length(source.folder, source.tokenizer)
        with source.translate_errors("run"):
            plan = plan_inputs(targets, self._tokenization, source.options, length)
        chosen = {layer: widths[layer] for layer in layers}
        store = LayerStore(source.name, chosen, len(targets), plan.parts)
        batches = batches_of(plan.inputs, BATCH_TOKENS)
        for number, batch in enumerate(batches):
            progress(f"Running {source.name}", number / len(batches))
            with source.translate_errors("run"):
                states = dict(zip(self._outputs, runtime.states(batch.ids), strict=True))
                for layer in layers:
                    pieces = states[layer].reshape(batch.ids.size, widths[layer])
                    store.write(layer, batch.rows, batch.pool(pieces[batch.pool.positions]))
        store.join_parts()
        pooling = source.options.pooling
        reading = plan.reading(pooling)
        notices = (*self._notices, *reading.notices(targets, plan.found, layers))
        return Extraction(
            store, plan.found, source.precision, pooling, notices=notices, reading=reading
        )

    def identify(self) -> Identity:
        source = self._source
        files = map(source.folder.path, [source.file, *source.data_files])
        return Identity(file_fingerprint(files), "weights", source.folder.commit)

    def _runtime_for(self, layers: Sequence[str], progress: Progress) -> Runtime:
        if self._runtime and set(layers) <= set(self._outputs):
            return self._runtime
        self._runtime = None  # so that only one copy of the weights is in memory
        source, tokenization = self._source, self._tokenization
        runtime = source.start(layers, tokenization, progress)
        with source.translate_errors("run"):
            output = source.run_samples(runtime, tokenization)[-1]
            if layers[-1] != "hidden.0" and tokenization.is_causal(output):
                raise ValueError("it is a decoder, which is probed from its PyTorch weights")
        self._runtime, self._outputs = runtime, list(layers)
        return runtime
