"""The layers of an ONNX graph, and the graph cut off above some of them."""

import re
from collections.abc import Iterator, Sequence
from math import prod
from pathlib import Path
from typing import Any

import onnx

from probing.sources.base import Layer

# torch's exporter names each node after the module that it came from.
BLOCK = re.compile(r"/(?:embeddings|layers?\.(\d+))/")
QUANTISED = {
    **dict.fromkeys(("MatMulInteger", "QLinearMatMul", "DequantizeLinear", "QAttention"), "int8"),
    **dict.fromkeys(("DynamicQuantizeMatMul", "MatMulIntegerToFloat"), "int8"),
    **dict.fromkeys(("MatMulNBits", "MatMulBnb4"), "int4"),
}
HALVES: dict[int, str] = {
    onnx.TensorProto.FLOAT16: "float16",
    onnx.TensorProto.BFLOAT16: "bfloat16",
}


class Graph:
    def __init__(self, path: Path) -> None:
        self._model = onnx.load_model(path, format="protobuf", load_external_data=False)

    @property
    def inputs(self) -> dict[str, Any]:
        """The tensor type of each input that must be fed."""
        constants = {tensor.name for tensor in self._model.graph.initializer}
        values = self._model.graph.input
        return {v.name: v.type.tensor_type for v in values if v.name not in constants}

    @property
    def mixes_inputs(self) -> bool:
        """Dynamic quantisation takes its scale from a whole batch, so words affect each other."""
        return any(
            node.op_type.startswith(("DynamicQuantize", "QAttention"))
            for node in self._model.graph.node
        )

    @property
    def precision(self) -> str:
        """An export fixes it, whatever the user asks for."""
        graph = self._model.graph
        for node in graph.node:
            if node.op_type in QUANTISED:
                return QUANTISED[node.op_type]
        largest = max(graph.initializer, key=lambda tensor: prod(tensor.dims), default=None)
        return HALVES.get(largest.data_type if largest else 0, "float32")

    def data_files(self) -> list[str]:
        """The files of weights that it refers to, as paths from its own folder."""
        tensors = _tensors(self._model)
        entries = (entry for tensor in tensors for entry in tensor.external_data)
        return sorted({entry.value for entry in entries if entry.key == "location"})

    def layers(self) -> dict[Layer, str]:
        """Each layer with its tensor: the hidden states if the names show them, else outputs."""
        widths = {
            output.name: dimensions[2].dim_value
            for output in self._model.graph.output
            if len(dimensions := output.type.tensor_type.shape.dim) == 3 and output.name != "logits"
        }
        states = self._hidden_states()
        if states and states[-1] in widths:
            width = widths[states[-1]]
            return {Layer(f"hidden.{n}", width): state for n, state in enumerate(states)}
        return {Layer(name, width): name for name, width in widths.items()}

    def up_to(self, tensors: Sequence[str]) -> bytes:
        """The model with these outputs, and without the nodes after them. Uses the graph up."""
        graph = self._model.graph
        makers = [n for n, node in enumerate(graph.node) if set(tensors).intersection(node.output)]
        del graph.node[max(makers, default=-1) + 1 :]
        del graph.output[:]
        graph.output.extend(onnx.ValueInfoProto(name=name) for name in tensors)
        return bytes(self._model.SerializeToString())

    def _hidden_states(self) -> list[str]:
        """The last result of the embeddings and of each block, if each is the next one's input."""
        last, taken = dict[int, str](), dict[int, set[str]]()
        for node in self._model.graph.node:
            if (match := BLOCK.search(node.name)) and node.output:
                number = int(match[1]) + 1 if match[1] else 0
                last[number] = node.output[0]
                taken.setdefault(number, set()).update(node.input)
        chained = list(last) == list(range(len(last))) and all(
            last[number - 1] in taken[number] for number in range(1, len(last))
        )
        return list(last.values()) if chained else []


def _tensors(message: Any) -> Iterator[Any]:
    """Every tensor, be it in an attribute, a subgraph or a function."""
    if isinstance(message, onnx.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _tensors(part)
