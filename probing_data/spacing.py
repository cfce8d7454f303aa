"""Where running text has spaces, for a sentence that is stored as tokens with spaces between.

A rule by script and punctuation decides each gap. Where it would be wrong, the token after the gap
starts with a mark: `do ￭n't` has no space there, and `oui ␣!` has one. Inside a token, `␣` is a
space within the word.
"""

import re
from collections.abc import Sequence

JOINER = "\uffed"  # ￭
SPACE = "\u2423"  # ␣

_HAN_AND_KANA = (
    "\u3001-\u312f\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U000323af"
)
THAI_LAO_TIBETAN_MYANMAR_KHMER = "\u0e00-\u109f\u1780-\u17ff"
_UNSPACED = _HAN_AND_KANA + THAI_LAO_TIBETAN_MYANMAR_KHMER
# Quotes, dashes and apostrophes are not here: they attach to either side, or to none.
_CLOSING = re.escape(",.;:!?)]}،؛؟۔।॥։።፣")
_OPENING = re.escape("([{¿¡„")

# These are compiled on first use: such large classes would slow every start.
_AT_PUNCTUATION = rf"(?=(?:[{_CLOSING}]|[!?]+)(?: |$))|(?<=[{_OPENING}] )(?<![^ {JOINER}{SPACE}]. )"
_IN_SCRIPT = rf"(?<=[{_UNSPACED}] )(?=[{_UNSPACED}])"
_BESIDE_HAN = rf"(?<=[{_HAN_AND_KANA}] )|(?=[{_HAN_AND_KANA}])"
_CLOSED_GAP = rf" (?![{JOINER}{SPACE}])(?:{_AT_PUNCTUATION}|{_IN_SCRIPT})"
# Chinese and Japanese also put no space around a number or a foreign word.
_CLOSED_GAP_IN_HAN = rf" (?![{JOINER}{SPACE}])(?:{_AT_PUNCTUATION}|{_BESIDE_HAN})"
_HAN = f"[{_HAN_AND_KANA}]"
_OTHER_WORD = rf"[^\W\d{_HAN_AND_KANA}]+"


def bare(token: str) -> str:
    """A token without its marks."""
    return token.lstrip(JOINER + SPACE).replace(SPACE, " ") or token


def spaced_tokens(sentence: str) -> list[str]:
    """The bare tokens, each after the space that running text has before it, if any."""
    han = len(re.findall(_HAN, sentence))
    is_han = han and han > len(re.findall(_OTHER_WORD, sentence))
    closed_gap = _CLOSED_GAP_IN_HAN if is_han else _CLOSED_GAP
    first, *rest = re.sub(closed_gap, f" {JOINER}", sentence).split(" ")
    return [
        bare(first),
        *(bare(token) if token.startswith(JOINER) else f" {bare(token)}" for token in rest),
    ]


def mark_spacing(tokens: Sequence[str], space_before: Sequence[bool | None]) -> str:
    """The sentence to store, with marks only where the rule would space the tokens otherwise.

    A gap that is None is left to the rule.
    """
    marked = [token.replace(" ", SPACE) for token in tokens]
    by_rule = spaced_tokens(" ".join(marked))
    for at in range(1, len(marked)):
        if space_before[at] not in (None, by_rule[at].startswith(" ")):
            marked[at] = (SPACE if space_before[at] else JOINER) + marked[at]
    return " ".join(marked)
