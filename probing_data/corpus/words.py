"""Cutting a sentence into words. Text that is already tokenised stays nearly as it is."""

import re
from collections.abc import Sequence
from functools import cache

from probing_data.spacing import THAI_LAO_TIBETAN_MYANMAR_KHMER

_MARKS = re.escape('.,;:!?¡¿…()[]{}"“”„«»*،؛؟।')
# Chinese and Japanese put no spaces between words, so each character stands alone.
_CHINESE_AND_JAPANESE = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff1f"
_UNSPACED = re.compile(f"[{_CHINESE_AND_JAPANESE}{THAI_LAO_TIBETAN_MYANMAR_KHMER}]")
MAX_MEAN_WORD_LENGTH = 8  # in Thai, words average 4 code points, and phrases over 15
MAX_MEAN_CUT_LENGTH = 4  # Chinese and Japanese words average under 2 characters


@cache
def _words(alone: str) -> re.Pattern[str]:
    letters = rf"[^\s{_MARKS}{alone}]+"
    return re.compile(rf"{letters}(?:(?:\.|(?<=\d)[,:](?=\d)){letters})*|\.+|\S")


WORD = _words(_CHINESE_AND_JAPANESE)
"""Punctuation is split off, except for what joins the parts of U.S, 1,000 or 12:30."""


def word_pattern(is_unspaced: bool) -> re.Pattern[str]:
    return _words(_CHINESE_AND_JAPANESE + THAI_LAO_TIBETAN_MYANMAR_KHMER) if is_unspaced else WORD


def is_unspaced(sentences: Sequence[str]) -> bool:
    """Whether they have text such as Thai that was not cut into words beforehand, as some is."""
    sample = " ".join(sentences[:: len(sentences) // 2000 + 1])
    runs = re.findall(f"[{THAI_LAO_TIBETAN_MYANMAR_KHMER}]+", sample)
    return sum(map(len, runs)) > max(MAX_MEAN_WORD_LENGTH * len(runs), len(sample) / 100)


def words_in(sentence: str) -> list[str]:
    """For looking them up, so Chinese or Japanese that was cut into words stays as it was cut."""
    if sentence.isascii() or not _UNSPACED.search(sentence):
        return WORD.findall(sentence)
    runs = re.findall(f"[{_CHINESE_AND_JAPANESE}]+", sentence)
    if len(runs) > 2 and sum(map(len, runs)) <= MAX_MEAN_CUT_LENGTH * sentence.count(" "):
        return _words("").findall(sentence)
    return word_pattern(is_unspaced([sentence])).findall(sentence)
