"""A booktabs table that compiles with no other package, whatever the names in it hold."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from probing.exports.latex_layout import TEXT_WIDTH, fitted, width
from probing.exports.table import TextTable

SYMBOLS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"{{\\ttfamily\\char{ord(character)}}}" for character in '\\~^"'},
    "–": "--",
    "−": "$-$",
    "²": "$^2$",
    "ß": r"\ss{}",
    "ı": r"\i{}",
}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0306\u0308\u030c\u0327", "`'^~u\"vc", strict=True))


def escape(text: str) -> str:
    """Return LaTeX that prints `text` as it is, on one line."""
    return "".join(map(_character, normalize("NFC", " ".join(text.split())).replace("--", "-\0-")))


def _character(character: str) -> str:
    if character in SYMBOLS:
        return SYMBOLS[character]
    if not character.isprintable():
        return "{}"
    if character.isascii():
        return character
    letter, *marks = list(normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and (accent := ACCENTS.get("".join(marks))):
        return f"\\{accent}{{{letter}}}"
    # pdfLaTeX stops at a letter that it has no font for; XeLaTeX and LuaLaTeX take any.
    return f"\\ifdefined\\Umathchar{{}}{character}\\else{{[U+{ord(character):04X}]}}\\fi{{}}"


def _printed(text: str) -> str:
    """`text` with the code point of each letter for which pdfLaTeX prints that."""
    return "".join(
        f"[U+{ord(each):04X}]" if "Umathchar" in _character(each) else each for each in text
    )


def _breakable(text: str, most: float) -> str:
    """Escaped, with places to break in each word that is wider than `most`."""
    words = []
    for word in normalize("NFC", text).split():
        pieces = [word]
        if width(_printed(word)) > most:
            parts = re.findall(r"[^._/-]*[._/-]+|[^._/-]+", word)
            pieces = [
                p for part in parts for p in (part if width(_printed(part)) > most else [part])
            ]
        words.append(r"\allowbreak{}".join(map(escape, pieces)))
    return " ".join(words)


def booktabs(table: TextTable) -> str:
    """One float, or several if the columns are too many for the text width."""
    parts = fitted(table, _printed)
    return "\n".join(
        _float(part.about("Continued" if number else ""), widths)
        for number, (part, widths) in enumerate(parts)
    )


def _float(table: TextTable, widths: list[float]) -> str:
    def cell(text: str, place: int, anchor: str) -> str:
        if width(_printed(text)) <= widths[place] + 1e-6:
            return escape(text)
        ragged = r"\raggedright" if table.is_text(place) else r"\raggedleft"
        content = _breakable(text, widths[place] + 1e-6)
        return rf"\parbox[{anchor}]{{{widths[place]:.2f}em}}{{{ragged}\strut {content}\strut}}"

    def line(cells: Iterable[str], anchor: str = "t") -> str:
        return " & ".join(cell(text, place, anchor) for place, text in enumerate(cells)) + r" \\"

    columns = "".join("l" if table.is_text(place) else "r" for place in range(len(widths)))
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        line(table.header, "b"),
        r"\midrule",
        *map(line, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption[]{{{_breakable(table.caption, TEXT_WIDTH / 2)}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"
