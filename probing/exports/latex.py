"""A booktabs table that compiles with no other package, whatever the names in it hold."""

from collections.abc import Iterable
from unicodedata import normalize

from probing.exports.table import TextTable

SYMBOLS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"{{\\ttfamily\\char{ord(character)}}}" for character in '\\~^"'},
    "–": "--",
    "−": "$-$",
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


def booktabs(table: TextTable) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(escape, cells)) + r" \\"

    columns = "l" * table.text_columns + "r" * (len(table.header) - table.text_columns)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        line(table.header),
        r"\midrule",
        *map(line, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption[]{{{escape(table.caption)}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"
