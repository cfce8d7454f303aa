"""The tokenizer file that comes with an ONNX encoder."""

import json

from tokenizers import Tokenizer

from probing.schema import Notice
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.folder import Folder
from probing.sources.neural.languages import with_language_token
from probing.sources.neural.pieces import (
    WORD_START,
    Offsets,
    Splitter,
    Tokenization,
    study_tokenizer,
    unknown_id,
)
from probing_data.errors import InputError

USUAL_LENGTH = 512


def find_tokenizer(folder: Folder, beside: str) -> str:
    """The prefix of the tokenizer's files: that of the graph, or none."""
    for prefix in (beside, ""):
        if f"{prefix}tokenizer.json" in folder.names:
            return prefix
    raise InputError(
        f"{folder.name} has no tokenizer.json, which an ONNX encoder needs. "
        "Put it beside the .onnx file, and give their folder or an archive of it."
    )


def load_tokenization(
    folder: Folder, prefix: str, language: str | None
) -> tuple[Tokenization, tuple[Notice, ...]]:
    text = json.dumps(folder.json(f"{prefix}tokenizer.json"))
    with translate_errors(f"Could not load the tokenizer of {folder.name}", "Save it again."):
        tokenizer = Tokenizer.from_str(text)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True

        def encode(texts: list[str]) -> list[list[int]]:
            return [e.ids for e in tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

        def encode_with_offsets(texts: list[str]) -> list[tuple[list[int], Offsets]]:
            encodings = tokenizer.encode_batch(texts, add_special_tokens=False)
            return [(encoding.ids, encoding.offsets) for encoding in encodings]

        def frame(text: str) -> tuple[list[int], list[int]]:
            encoding = tokenizer.encode(text)
            return encoding.ids, encoding.type_ids

        splitter = Splitter(encode, lambda id: tokenizer.id_to_token(id) or "", encode_with_offsets)
        word_start = tokenizer.token_to_id(WORD_START)
        tokenization = study_tokenizer(splitter, frame, unknown_id(text), word_start)
    added = {token.content: id for id, token in tokenizer.get_added_tokens_decoder().items()}
    return with_language_token(folder.name, tokenization, added, language)


def max_length(folder: Folder, prefix: str) -> int:
    """The graph does not tell, so the settings do, where they came along."""

    def setting(name: str, key: str) -> int | None:
        value = folder.json(prefix + name).get(key) if prefix + name in folder.names else None
        return value if isinstance(value, int) and 0 < value < 10**6 else None

    positions = setting("config.json", "max_position_embeddings")
    if length := setting("tokenizer_config.json", "model_max_length"):
        return min(length, positions or length)
    return positions - 2 if positions else USUAL_LENGTH  # RoBERTa reserves two positions
