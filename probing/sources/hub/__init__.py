"""Models on the Hugging Face Hub, by name. This module imports nothing heavy."""

from importlib.util import find_spec

from probing.hub_policy import allows_hub, hub_name, hub_patterns
from probing.sources import model2vec, onnx, transformer
from probing.sources.base import Source
from probing.sources.hub.names import NAME, Revision, looks_like_path
from probing.sources.neural.failures import require_extra
from probing.sources.provenance import Provenance, watching
from probing.spec import Options
from probing_data.errors import InputError, not_found

__all__ = ["Revision", "open_hub", "open_name"]


def open_name(name: str, options: Options) -> Source | None:
    """For text that is no path on this machine, but may be a mistyped one."""
    if hub_name(name) != name:
        return open_hub(name, options)
    if not NAME.fullmatch(name) or looks_like_path(name) or not hub_patterns():
        return None
    return _open(name, options, not_found(name, ""))


def open_hub(name: str, options: Options) -> Source:
    """The Hub's model of that name. No name makes it read a path on this machine."""
    if not NAME.fullmatch(name := hub_name(name)):
        raise InputError(
            "That is not the name of a model on the Hugging Face Hub. "
            "A name looks like google-bert/bert-base-multilingual-cased."
        )
    with watching() as watched:
        source = _open(name, options, "")
    source.provenance = Provenance.of(watched, options)
    return source


def _open(name: str, options: Options, preamble: str) -> Source:
    try:
        _check_allowed(name, options)
        if find_spec("huggingface_hub") is None:
            require_extra("models", "A model from the Hugging Face Hub")
        from probing.sources.hub.repository import open_repository

        folder = open_repository(name)
    except InputError as error:
        raise InputError(f"{preamble}{error}") from error
    for kind in (model2vec, onnx, transformer):
        source: Source | None = kind.open_files(folder, options)
        if source:
            return source
    raise InputError(f"{name} on the Hub holds no model that Linspector reads. Check the name.")


def _check_allowed(name: str, options: Options) -> None:
    if not allows_hub(name):
        allowed = ", ".join(hub_patterns()) or "none"
        raise InputError(
            f"{name} is not among the Hub models that are allowed here: {allowed}. "
            "Download the model, and give its files."
        )
