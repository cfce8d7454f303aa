"""A transformer's tokenizer, loaded from nothing but its own files."""

import json
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import file_fingerprint
from probing.sources.neural.pieces import (
    WORD_START,
    Splitter,
    Tokenization,
    study_tokenizer,
    unknown_id,
)
from probing.sources.transformer.layout import Layout
from probing.sources.transformer.quiet import quiet_transformers
from probing_data.errors import InputError

VOCABULARY = re.compile(
    r"tokenizer\.json|(\w+_)?vocab\.(txt|json)|(merges|dict)\.txt|bpe\.codes|emoji\.json"
    r"|[\w.]+\.(model|spm|tokenizer)"
)
SETTINGS = ("tokenizer_config.json", "special_tokens_map.json")
ADDED_TOKENS = "added_tokens.json"
# Settings become a tokenizer's arguments, where any other text could be taken for a path.
TEXT_SETTING = re.compile(
    r".*_tokens?|content|__type|(src|tgt|source|target)_lang|\w*tokenizer_type|mecab_dic"
    r"|sudachi_(split_mode|dict_type)|prepend_scheme|replacement|split_pattern|errors"
    r"|model_input_names|never_split|language_codes"
)
TOKENIZER_CLASS = re.compile(r"(?!Auto|Rag)\w+Tokenizer(Fast)?|TokenizersBackend")


def has_tokenizer(layout: Layout) -> bool:
    return bool(_vocabulary_files(layout)) or _is_byte_level(layout)


def require_tokenizer(layout: Layout) -> None:
    if not has_tokenizer(layout):
        raise InputError(
            f"{layout.folder.name} has no tokenizer. Save it there with tokenizer.save_pretrained, "
            "or probe the model that it was trained from and add this one as a checkpoint."
        )


def load_tokenizer(layout: Layout, settings: Any) -> Any:
    folder, prefix = layout.folder, layout.prefix
    require_tokenizer(layout)
    with (
        tempfile.TemporaryDirectory() as clean,
        quiet_transformers(),
        translate_errors(f"Could not load the tokenizer of {folder.name}", "Save it again."),
    ):
        for name in [*_vocabulary_files(layout), ADDED_TOKENS]:
            if prefix + name in folder.names:
                shutil.copyfile(folder.path(prefix + name), Path(clean, name))
        for name in SETTINGS:
            if prefix + name in folder.names:
                Path(clean, name).write_text(json.dumps(_harmless(folder.json(prefix + name))))
        return AutoTokenizer.from_pretrained(
            clean, config=settings, local_files_only=True, trust_remote_code=False
        )


def same_vocabulary(first: Layout, second: Layout, settings: Any) -> bool:
    return _fingerprint(first) == _fingerprint(second) or bool(
        load_tokenizer(first, settings).get_vocab() == load_tokenizer(second, settings).get_vocab()
    )


def study(tokenizer: Any) -> Tokenization:
    # A word that looks like a special token, such as <s>, is text like any other.
    split = partial(
        tokenizer, add_special_tokens=False, split_special_tokens=True, return_attention_mask=False
    )

    def encode(texts: list[str]) -> Any:
        return split(texts)["input_ids"]

    def encode_with_offsets(texts: list[str]) -> Any:
        encoded = split(texts, return_offsets_mapping=True)
        return list(zip(encoded["input_ids"], encoded["offset_mapping"], strict=True))

    def frame(text: str) -> tuple[list[int], list[int]]:
        framed = tokenizer(text)
        return framed["input_ids"], framed.get("token_type_ids", [0] * len(framed["input_ids"]))

    unknown = tokenizer.unk_token_id
    if unknown is None and tokenizer.is_fast:
        unknown = unknown_id(tokenizer.backend_tokenizer.to_str())
    splitter = Splitter(
        encode, tokenizer.convert_ids_to_tokens, encode_with_offsets if tokenizer.is_fast else None
    )
    return study_tokenizer(splitter, frame, unknown, tokenizer.convert_tokens_to_ids(WORD_START))


def language_tokens(tokenizer: Any) -> dict[str, int]:
    """The tokens that may name a language, with their ids."""
    return {**tokenizer.get_added_vocab(), **getattr(tokenizer, "lang_code_to_id", {})}


def _vocabulary_files(layout: Layout) -> list[str]:
    names = [
        name.removeprefix(layout.prefix)
        for name in sorted(layout.folder.names)
        if name.startswith(layout.prefix)
    ]
    return list(filter(VOCABULARY.fullmatch, names))


def _is_byte_level(layout: Layout) -> bool:
    """ByT5 needs no vocabulary. Without one, other tokenizers load too, but know no word."""
    name = layout.prefix + SETTINGS[0]
    return (
        name in layout.folder.names
        and layout.folder.json(name).get("tokenizer_class") == "ByT5Tokenizer"
    )


def _fingerprint(layout: Layout) -> str:
    names = _vocabulary_files(layout)
    return file_fingerprint(layout.folder.path(layout.prefix + name) for name in names)


def _harmless(settings: dict[str, Any]) -> dict[str, Any]:
    kept: dict[str, Any] = {}
    for key, value in settings.items():
        if key == "tokenizer_class" and TOKENIZER_CLASS.fullmatch(str(value)):
            kept[key] = value
        elif TEXT_SETTING.fullmatch(key) or isinstance(value, bool | float | int | None):
            if not key.endswith("_file"):  # a number would be taken for a file descriptor
                kept[key] = value
        elif isinstance(value, dict) and key != "auto_map":
            kept[key] = _harmless(value)
    return kept
