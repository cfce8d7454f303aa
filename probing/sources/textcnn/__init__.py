"""A TextCNN that Linspector trained. Its layers are its embedding and its six kernel sets."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from probing.sources.base import Extraction, Layer, Source
from probing.sources.io.files import File
from probing.spec import Options
from probing.textcnn.layout import EMBEDDING, KERNEL_SETS, MARK
from probing_data.progress import Progress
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

    def load(self) -> "TextCnn":
        from probing.sources.textcnn.storage import load

        return load(self.file)

    def extract(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        from probing.sources.textcnn.vectors import word_vectors

        model = self.load()
        widths = {layer.name: layer.width for layer in self.layers if layer.name in layers}
        vectors, found = word_vectors(model, targets, widths, progress)
        return Extraction(vectors, found, model.fingerprint, pooling="mean")
