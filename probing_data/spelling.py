"""Which spellings count as one word: by case, by vowel marks, and by variant letters."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple
from unicodedata import combining, normalize

DOTLESS_I_LANGUAGES = {"tr", "az", "crh", "gag"}
VOWEL_MARKS = {
    **dict.fromkeys(("ar", "fa", "ur"), "[\u064b-\u0652\u0670]"),
    "he": "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]",
}
_ANY_VOWEL_MARK = re.compile("|".join(dict.fromkeys(VOWEL_MARKS.values())))
BATCH = 1000  # texts
LAST_CASED_LETTER = 0x2FA1D  # above it, no letter has a case or a decomposition


class Variant(NamedTuple):
    """A letter that readers take for another. Which of the two is `usual` decides nothing."""

    letter: str
    usual: str
    languages: Collection[str]  # none for all, as where only one language has the letter
    place: str  # a pattern in which {0} is the letter, if it is a variant only there


def _variants(letters: str, usual: str, languages: str = "", place: str = "") -> list[Variant]:
    """Each of `letters` with its own of the space-separated `usual`, or with the only one."""
    usuals = usual.split() if " " in usual else [usual] * len(letters)
    return [Variant(*pair, languages.split(), place) for pair in zip(letters, usuals, strict=True)]


_CHILLUS = " ".join(f"{consonant}\u0d4d\u200d" for consonant in "ണനരലളക")
_BY_CYRILLIC = "{0}(?:(?<=[а-я].)|(?=[а-я]))"
# In lower case. Letters that look like their usual form are written as escapes.
VARIANTS = (
    *_variants("\u2019\u02bc", "'"),
    *_variants("\u02bb\u2018`", "'", "uz"),
    *_variants("\u015f\u0163", "ș ț", "ro gag"),  # with a cedilla, and with a comma
    *_variants("\u0140", "l·"),
    *_variants(".\u2022\u2027\u2219", "·", "ca", "(?<=l){0}(?=l)"),
    *_variants("œ", "oe", "fr"),
    *_variants("\u0133", "ij"),
    *_variants("\u01c6\u01c9\u01cc", "dž lj nj"),
    *_variants("\u01dd\u04d9", "ə", "az ba kk tt"),
    *_variants("ё", "е", "ru"),
    *_variants("\u0103\u0115\u00e7\u00ff", "ӑ ӗ ҫ ӳ", "cv"),  # Latin for Cyrillic
    *_variants("\u00e6", "ӕ", "os"),
    *_variants("1il\u0456", "ӏ", "abq ady av ce dar inh kbd lbe lez tab", _BY_CYRILLIC),  # palochka
    *_variants("և", "եւ"),
    *_variants("վ", "ւ", "hy", "(?<=ե){0}"),  # the capital of և is Եվ
    *_variants("\u05f3\u05f4\u05be", "' \" -"),  # geresh, gershayim, maqaf
    *_variants("\u05f0\u05f1\u05f2", "וו וי יי"),
    *_variants("\u0643", "\u06a9", "ckb fa ps ur"),  # Arabic's kaf
    *_variants("\u064a\u0649", "\u06cc", "ckb fa ur"),  # its yehs, which Pashto tells apart
    *_variants("\u06c0", "\u0647\u0654", "fa"),  # heh with the ezafe
    *_variants("\u06c1", "\u0647", "ur"),  # heh goal
    # Until Unicode gave them codes, these were written with a virama and a joiner.
    *_variants("ൺൻർൽൾൿ", _CHILLUS),
    *_variants("ৎ", "ত\u09cd\u200d"),
)
# Looking beside every Latin i and l for a Cyrillic letter is slow.
_CYRILLIC = re.compile("[\u0400-\u04ff\u1c80-\u1c88]")
_NOT_BY_CYRILLIC = [each for each in VARIANTS if each.place != _BY_CYRILLIC]


def lower(text: str, language: str | None) -> str:
    if language in DOTLESS_I_LANGUAGES:
        text = text.replace("I", "ı").replace("İ", "i")
    return text.lower()


def fold(lowered: str) -> str:
    """Undo what lower-casing by other rules leaves: σ for a final ς, and İ's dot over an i."""
    return lowered.replace("ς", "σ").replace("i\u0307", "i")


def caseless(text: str) -> str:
    """Lower case in any language's rules. Splits are drawn from it, so it must not change."""
    return text.replace("İ", "i").lower().replace("ı", "i")


def without_vowel_marks(text: str, language: str) -> str:
    # A word of marks alone must not turn into the blank key that some files have.
    return re.sub(f"(?<=.){VOWEL_MARKS[language]}", "", text)


def respell(text: str, language: str | None) -> str:
    """With the usual form of each letter that has variants in the language, in the same case."""
    return _replaced(text, _variants_in(language))


def shared_spelling(text: str) -> str:
    """Equal for texts that differ only in case, or any language's vowel marks and variants."""
    text = fold(caseless(_ANY_VOWEL_MARK.sub("", text)))
    return _replaced(text, VARIANTS if _CYRILLIC.search(text) else _NOT_BY_CYRILLIC)


def shared_spellings(texts: Sequence[str]) -> Iterator[str]:
    """Of texts that have no line feed. Many at once take far less time than each alone."""
    for start in range(0, len(texts), BATCH):
        yield from shared_spelling("\n".join(texts[start : start + BATCH])).split("\n")


def _replaced(text: str, variants: Iterable[Variant]) -> str:
    for letter, usual, _, place in variants:
        if letter not in text:
            continue
        if place:
            text = re.sub(place.format(f"(?-i:{re.escape(letter)})"), usual, text, flags=re.I)
        else:
            text = text.replace(letter, usual)
    return text


@cache
def _variants_in(language: str | None) -> list[Variant]:
    small = [each for each in VARIANTS if language in each.languages or not each.languages]
    capitals = [
        each._replace(letter=capital, usual=each.usual.upper())
        for each in small
        if len(capital := each.letter.upper()) == 1 and capital != each.letter
    ]
    return small + capitals


@cache
def skeletons() -> dict[str, str]:
    """A table of letters that erases every difference above, in any language and any place.

    It also erases many that matter, so it can only rule out that two texts are one word.
    """
    merged: dict[str, str] = {}
    for variant in VARIANTS:
        pair = (
            _bare(text).translate(str.maketrans(merged)) for text in (variant.letter, variant.usual)
        )
        # A letter gives way to a sequence, or else to a lower code, so that ASCII stays ASCII.
        stays, goes = sorted(pair, key=lambda text: (-len(text), text))
        if goes != stays:
            merged = {letter: to.replace(goes, stays) for letter, to in merged.items()}
            merged[goes] = stays
    table = str.maketrans(merged)
    changing = [*filter(_may_change, map(chr, range(LAST_CASED_LETTER + 1))), *merged]
    return {each: bare for each in changing if (bare := _bare(each).translate(table)) != each}


def _bare(text: str) -> str:
    return _unmarked(caseless(_unmarked(text)).casefold())


def _unmarked(text: str) -> str:
    return "".join(letter for letter in normalize("NFD", text) if not combining(letter))


def _may_change(letter: str) -> bool:
    return normalize("NFD", letter).casefold() != letter or letter == "ı" or combining(letter) > 0
