"""The optional libraries that some kinds of model need."""

from importlib.util import find_spec
from typing import Literal

from probing_data.errors import InputError

MODULES = {
    "models": ("torch", "transformers", "safetensors"),
    "model2vec": ("tokenizers",),
    "onnx": ("onnxruntime", "onnx", "tokenizers"),
}


def require_extra(extra: Literal["models", "model2vec", "onnx"], name: str) -> None:
    """Refuse the model `name` unless the extra is installed. Imports nothing."""
    if missing := [module for module in MODULES[extra] if find_spec(module) is None]:
        raise InputError(
            f"{name} needs {missing[0]}, which is not installed. Install Linspector with the extra "
            f'[{extra}]: run pip install ".[{extra}]" in its source folder.'
        )
