"""The language as an input of the network, for those that have adapters or embeddings for it."""

from typing import Any

from probing.schema import Notice
from probing.sources.neural.languages import choose_code


def language_inputs(
    name: str, settings: Any, language: str | None
) -> tuple[dict[str, int], tuple[Notice, ...]]:
    """The number of the language, under the name of the argument that takes it."""
    if settings.model_type == "xmod":
        argument, default = "lang_ids", settings.default_language
        numbers = {code: number for number, code in enumerate(settings.languages)}
    elif getattr(settings, "use_lang_emb", False) and settings.n_langs > 1:  # XLM
        argument, numbers = "langs", getattr(settings, "lang2id", None) or {}
        default = next((code for code in numbers if numbers[code] == settings.lang_id), None)
    else:
        return {}, ()
    code, notices = choose_code(name, numbers, language, default)
    return {argument: numbers[code]}, notices
