"""Telling a multilingual model which language it reads, by the model's own code for it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from probing.schema import Notice
from probing.sources.neural.pieces import Ids, Tokenization
from probing_data.errors import InputError

# As in NLLB, mBART, M2M100 and SeamlessM4T: deu_Latn, de_DE, de and __deu__.
CODE = re.compile(r"(__)?[a-z]{2,3}(_[A-Z][a-z]{3}|_[A-Z]{2})?(?(1)__)")
# The standard varieties that the Unicode CLDR does not equate with their macrolanguage.
MACROLANGUAGES = {"nb": "no", "quy": "qu", "pbt": "ps"}
LISTED = 8


def with_language_token(
    name: str, tokenization: Tokenization, tokens: Mapping[str, int], language: str | None
) -> tuple[Tokenization, tuple[Notice, ...]]:
    """If one of the `tokens` around each text names a language, it becomes that of `language`."""
    codes = {token: id for token, id in tokens.items() if CODE.fullmatch(token)}
    frame = tokenization.before + tokenization.after
    saved = next((code for code, id in codes.items() if id in frame), None)
    # A tokenizer that was saved with no language has the unknown token in its place.
    place = codes[saved] if saved else tokenization.unknown
    if not codes or place not in frame:
        return tokenization, ()
    code, notices = choose_code(name, codes, language, saved)

    def with_code(ids: Ids) -> Ids:
        return tuple(codes[code] if id == place else id for id in ids)

    before, after = with_code(tokenization.before), with_code(tokenization.after)
    return replace(tokenization, before=before, after=after), notices


def choose_code(
    name: str, codes: Collection[str], language: str | None, default: str | None
) -> tuple[str, tuple[Notice, ...]]:
    """The one of the model's `codes` for `language`, or else its `default`, with a notice."""
    matching = _matching(codes, language) if language else []
    if len(matching) == 1:
        return matching[0], ()
    if matching:
        code = default if default in matching else matching[0]
        text = (
            f"{name} has several codes for this language ({', '.join(matching)}), and was told "
            f"that the text is {code}. For another, save the model with that one as its default."
        )
        return code, (Notice("model-language", text),)
    cause = f"it has no code for '{language}'" if language else "no language was given"
    some = ", ".join(sorted(codes)[:LISTED]) + (" and more" if len(codes) > LISTED else "")
    if default is None:
        raise InputError(
            f"{name} must be told the language of its text, but {cause}. Give the code of a "
            f"language that it has, or save the model with a default language. It has {some}."
        )
    remedy = (
        "To use a related language instead, save the model with that one as its default."
        if language
        else "Give the language if it is another."
    )
    text = f"{name} was told that the text is {default}, its default, because {cause}. {remedy}"
    return default, (Notice("model-language", text),)


def _matching(codes: Collection[str], language: str) -> list[str]:
    if exact := [code for code in codes if code.strip("_").lower() == language.lower()]:
        return exact
    standard = _standard(language)
    return sorted(code for code in codes if _standard(code) == standard)


def _standard(code: str) -> str:
    """Equal for the codes of one language, such as ar, ar_AR, ara and arb_Arab."""
    from langcodes import Language

    bare = re.split("[-_]", code.strip("_"))[0]
    if not re.fullmatch("[a-z]{2,3}", bare):
        return code
    standard = Language.get(bare).prefer_macrolanguage().language or bare
    return MACROLANGUAGES.get(standard, standard)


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
