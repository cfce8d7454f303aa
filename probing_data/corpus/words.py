"""Cutting a sentence into words. Text that is already tokenised stays nearly as it is."""

import re

_MARKS = re.escape('.,;:!?¡¿…()[]{}"“”„«»*،؛؟।')
# Chinese and Japanese put no spaces between words, so each character stands alone.
_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff1f"
_LETTERS = rf"[^\s{_MARKS}{_UNSPACED}]+"

WORD = re.compile(rf"{_LETTERS}(?:(?:\.|(?<=\d)[,:](?=\d)){_LETTERS})*|\.+|\S")
"""Punctuation is split off, except for what joins the parts of U.S, 1,000 or 12:30."""
