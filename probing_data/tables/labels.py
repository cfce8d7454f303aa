"""Labels as people type them."""

import re
from collections.abc import Collection
from unicodedata import normalize

from probing_data.task import LabelType

MAX_WHOLE_CLASSES = 20
# A column of labels with such a name says their type.
TYPED_NAMES = {"classlabel": LabelType.CLASS, "numericlabel": LabelType.NUMBER}
NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,](?!000$)0+")  # 1,000 may be a thousand
# Each language has its own words. All end in ! or ?, except those for "not available".
_SHEET_ERROR = re.compile(
    r"#[¡¿]?[^\W\d][\w/. ]{1,24}[!?]|#\w[/.]\w\.?|#{4,}|(Err|Fehler):5\d\d"
    r"|#(NV|YOK|BRAK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ|GETTING_DATA)"
)


def is_sheet_error(cell: str) -> bool:
    """Whether a spreadsheet wrote this, as it does #N/A, #NV or #ЗНАЧ!, in place of a value."""
    return bool(_SHEET_ERROR.fullmatch(cell)) and (cell[0] != "#" or cell == cell.upper())


def without_decimals(label: str) -> str:
    """A spreadsheet may have turned 1 into 1.0."""
    whole = _WHOLE_NUMBER.fullmatch(label)
    return whole[1] if whole else label


def plain(label: str) -> str:
    """Equal for spellings that are probably one label. A single letter's case may matter."""
    label = normalize("NFKC", label)
    return label.lower().removesuffix(".") if len(label) > 1 else label


def as_number(cell: str) -> float | None:
    return float(cell.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(cell) else None


def label_type_of(labels: Collection[str]) -> LabelType | None:
    """Of distinct labels. None for many whole numbers: they may be counts, or ids of classes."""
    numbers = [number for number in map(as_number, labels) if number is not None]
    are_many = len(numbers) > max(MAX_WHOLE_CLASSES, len(labels) / 2)
    if not are_many and len(numbers) < len(labels):
        return LabelType.CLASS
    if not all(map(float.is_integer, numbers)):
        return LabelType.NUMBER
    return None if are_many else LabelType.CLASS
