"""A TextCNN that Linspector trained. Its layers are its embedding and its six kernel sets."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from probing.sources.base import Extraction, Identity, Layer, Session, Source
from probing.sources.io.files import File
from probing.spec import Options, Precision
from probing.textcnn.layout import EMBEDDING, KERNEL_SETS, MARK
from probing_data.progress import Progress, silent
from probing_data.task import Target

if TYPE_CHECKING:
    from probing.textcnn.network import TextCnn

_START = re.compile(rb'.{4}\0{4}\{"__metadata__":\{"%s":' % MARK.encode(), re.DOTALL)


def open_file(file: File, options: Options) -> "SavedTextCnn | None":
    return SavedTextCnn(file) if _START.match(file.head) else None


class SavedTextCnn(Source):
    """SciPy and safetensors are imported late, because every file is offered to this module."""

    format = "TextCNN"

    def __init__(self, file: File) -> None:
        from probing.sources.textcnn.storage import read_header

        settings = read_header(file).settings
        self.file = file
        self.name = file.name
        self.layers = (
            Layer(EMBEDDING, settings.dimensions),
            *(Layer(name, settings.kernels) for name in KERNEL_SETS),
        )

    def sees_spelling(self, layer: str) -> bool:
        return False

    def check(self) -> None:
        self.load()

    def load(self) -> "TextCnn":
        from probing.sources.textcnn.storage import load

        return load(self.file)

    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        return _TextCnnSession(self.load(), self.layers)


class _TextCnnSession(Session):
    def __init__(self, model: "TextCnn", layers: Sequence[Layer]) -> None:
        self._model = model
        self._layers = layers

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress = silent
    ) -> Extraction:
        from probing.sources.textcnn.vectors import word_vectors

        widths = {layer.name: layer.width for layer in self._layers if layer.name in layers}
        vectors, found = word_vectors(self._model, targets, widths, progress)
        return Extraction(vectors, found, pooling="mean")

    def identify(self) -> Identity:
        return Identity(self._model.fingerprint, "weights")
