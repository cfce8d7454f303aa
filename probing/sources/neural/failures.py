"""Clear messages for a model's library that is missing, or that fails on a user's files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Literal

from probing_data.errors import InputError

FOLDERS = re.compile(r"(?<![\w:/])(?:[A-Z]:)?(?:[/\\][^\s/\\'\"]+)+[/\\]")
OUT_OF_MEMORY = re.compile("out of memory|allocate memory|bad_alloc|_ALLOC_FAILED")
MAX_CAUSE = 300
MODULES = {
    "models": ("torch", "transformers", "safetensors"),
    "model2vec": ("tokenizers",),
    "onnx": ("onnxruntime", "onnx", "tokenizers"),
}


@contextmanager
def translate_errors(what: str, remedy: str) -> Iterator[None]:
    """These libraries meet damaged files with every kind of error, Rust's panics included."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = FOLDERS.sub("", " ".join(str(error).split()))[:MAX_CAUSE].rstrip(".")
        if is_out_of_memory(error):
            remedy = "Free some memory, or choose another device or a smaller model."
        raise InputError(f"{what}: {cause or type(error).__name__}. {remedy}") from error


def is_out_of_memory(error: BaseException) -> bool:
    """Also if `translate_errors` has translated it. Only the words tell, for most libraries."""
    cause = error.__cause__ if isinstance(error, InputError) else error
    return isinstance(cause, MemoryError) or bool(OUT_OF_MEMORY.search(str(cause)))


def require_extra(extra: Literal["models", "model2vec", "onnx"], name: str) -> None:
    """Refuse the model `name` unless the extra is installed. Imports nothing."""
    if missing := [module for module in MODULES[extra] if find_spec(module) is None]:
        raise InputError(
            f"{name} needs {missing[0]}, which is not installed. Install Linspector with the extra "
            f'[{extra}]: run pip install ".[{extra}]" in its source folder.'
        )
