"""Labels as people type them, in a task or a corpus."""

import re
from collections.abc import Mapping
from unicodedata import normalize

from probing_data.errors import InputError
from probing_data.tables import SHEET_ERRORS

_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,](?!000$)0+")  # 1,000 may be a thousand


def without_decimals(label: str) -> str:
    """A spreadsheet may have turned 1 into 1.0."""
    whole = _WHOLE_NUMBER.fullmatch(label)
    return whole[1] if whole else label


def plain(label: str) -> str:
    """Equal for spellings that are probably one label. A single letter's case may matter."""
    label = normalize("NFKC", label)
    return label.lower().removesuffix(".") if len(label) > 1 else label


def check_spellings(places: Mapping[str, str]) -> None:
    """`places` says where each label first occurs, in the order of the rows."""
    spellings: dict[str, str] = {}
    for label, place in places.items():
        if label in SHEET_ERRORS:
            raise InputError(f"{place}: the label is the spreadsheet error {label}. Correct it.")
        if (other := spellings.setdefault(plain(label), label)) != label:
            raise InputError(
                f"{place}: the label '{label[:40]}' differs from '{other[:40]}' only in letter "
                "case or spelling. Spell them alike, or give them different names."
            )
