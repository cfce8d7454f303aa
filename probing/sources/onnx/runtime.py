"""Running an ONNX encoder on batches of pieces."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx.helper import tensor_dtype_to_np_dtype

from probing.arrays import Floats
from probing.sources.neural.pieces import Tokenization
from probing.sources.onnx.graph import Graph
from probing.spec import Device, asked_device
from probing_data.errors import InputError

INPUTS = ("input_ids", "attention_mask", "token_type_ids")
CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
FATAL_ONLY = 4
DATA_FOLDER = "session.model_external_initializers_file_folder_path"


class Runtime:
    def __init__(
        self, path: Path, tensors: Sequence[str], tokenization: Tokenization, device: Device
    ) -> None:
        graph = Graph(path)
        self._tokenization = tokenization
        self._types = {k: tensor_dtype_to_np_dtype(v.elem_type) for k, v in graph.inputs.items()}
        # An export may have fixed these; they are 0 where it has not.
        sizes = [size.dim_value for size in graph.inputs["input_ids"].shape.dim]
        fixed_inputs, self.fixed_length = (max(size, 0) for size in sizes or (0, 0))
        self._group = fixed_inputs or int(graph.mixes_inputs)

        settings = onnxruntime.SessionOptions()
        settings.log_severity_level = FATAL_ONLY
        # Else a subgraph's weights would be looked for in the working directory.
        settings.add_session_config_entry(DATA_FOLDER, str(path.parent))
        # As buffers, since onnxruntime opens no link, and the Hub's cache consists of links.
        self._data = {name: np.memmap(path.parent / name, mode="c") for name in graph.data_files()}
        if buffers := list(self._data.values()):
            settings.add_external_initializers_from_files_in_memory(
                list(self._data), buffers, list(map(len, buffers))
            )
        self._session = onnxruntime.InferenceSession(
            graph.up_to(tensors), settings, _providers(asked_device(device)), enable_fallback=False
        )

    def states(self, ids: NDArray[np.int64]) -> list[Floats]:
        """Each tensor, as inputs × length × width."""
        size = self._group or len(ids)
        groups = [self._run(ids[start : start + size], size) for start in range(0, len(ids), size)]
        return [np.concatenate(parts, dtype=np.float32) for parts in zip(*groups, strict=True)]

    def _run(self, ids: NDArray[np.int64], size: int) -> list[Any]:
        count, length = ids.shape
        types = np.broadcast_to(self._tokenization.token_types(length), ids.shape)
        values = dict(zip(INPUTS, (ids, np.ones_like(ids), types), strict=True))
        padding = (0, size - count), (0, max(self.fixed_length - length, 0))
        if self.fixed_length and "attention_mask" not in self._types:
            raise ValueError("its inputs have a fixed length, and it takes no attention_mask")
        feed = {k: np.pad(values[k], padding).astype(kind) for k, kind in self._types.items()}
        return [state[:count, :length] for state in self._session.run(None, feed)]


def _providers(device: Device) -> list[str]:
    if device in ("auto", "cuda") and CUDA in onnxruntime.get_available_providers():
        return [CUDA, CPU]
    if device == "cuda":
        raise InputError(
            "The device cuda was asked for, but this onnxruntime has no CUDA. "
            "Choose the device cpu, or install onnxruntime-gpu."
        )
    if device == "mps":
        raise InputError("An ONNX model cannot run on the device mps. Choose the device cpu.")
    return [CPU]
