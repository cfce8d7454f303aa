"""ONNX encoders. This module only recognises them, and imports nothing heavy."""

from pathlib import Path

from probing.sources.base import Source
from probing.sources.io.choice import choose
from probing.sources.neural.failures import require_extra
from probing.sources.neural.folder import Folder
from probing.sources.transformer.layout import WEIGHTS
from probing.spec import Options

USUAL = ("model.onnx", "onnx/model.onnx", "encoder_model.onnx", "onnx/encoder_model.onnx")


def open_folder(folder: Path, name: str, options: Options) -> Source | None:
    return open_files(Folder(folder, name), options)


def open_files(folder: Folder, options: Options) -> Source | None:
    if not (graph := _choose_graph(folder, options.member)):
        return None
    require_extra("onnx", folder.name)
    from probing.sources.onnx.source import OnnxEncoder

    return OnnxEncoder(folder, graph, options)


def _choose_graph(folder: Folder, member: str | None) -> str | None:
    graphs = sorted(name for name in folder.names if name.lower().endswith(".onnx"))
    if member:
        return next((graph for graph in graphs if member in (graph, Path(graph).name)), None)
    if not graphs or any(Path(name).name in WEIGHTS for name in folder.names):
        return None
    return next((name for name in USUAL if name in graphs), None) or choose(
        folder.name, graphs, None
    )
