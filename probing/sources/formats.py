"""The formats. Each is one module, and one line in a table below.

The first module that returns a source wins. Each is imported when its turn comes, and imports
heavy libraries only for its own models.
"""

from importlib import import_module
from typing import Any

from probing.sources.base import Source

# open_file(file: File, options) -> Source | None
FILE_FORMATS = (
    "textcnn",
    "static.fasttext",
    "static.spacy",
    "static.matrix",
    "static.projector",
    "static.text",
    "static.word2vec_binary",
)
# open_folder(folder: Path, name: str, options) -> Source | None
FOLDER_FORMATS = ("allennlp", "model2vec", "onnx", "transformer")
# open_name(name: str, options) -> Source | None, for text that is no path on this machine
NAME_FORMATS = ("hub",)
# open_object(model: Any, options) -> Source | None
OBJECT_FORMATS = ("static.in_memory", "transformer", "function")


def first_source(modules: tuple[str, ...], opener: str, *arguments: Any) -> Source | None:
    for module in modules:
        open_model = getattr(import_module(f"probing.sources.{module}"), opener)
        source: Source | None = open_model(*arguments)
        if source:
            return source
    return None
