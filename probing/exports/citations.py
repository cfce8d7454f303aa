"""From the [@key] marks of a methods paragraph to LaTeX and BibTeX."""

import re
from pathlib import Path

from probing.exports.latex import escape


def _entries() -> dict[str, str]:
    text = Path(__file__).with_name("references.bib").read_text(encoding="utf-8")
    return {re.split("[{,]", entry)[1]: entry for entry in text.strip().split("\n\n")}


def _split(paragraph: str) -> list[str]:
    """Split into text and keys, which alternate."""
    return re.split(rf" \[@({'|'.join(_entries())})\]", paragraph)


def with_cite(paragraph: str) -> str:
    """Return `paragraph` as LaTeX, with a citation for each of its marks."""
    latex = []
    for place, part in enumerate(_split(paragraph)):
        if place % 2:
            latex.append(rf"~\cite{{{part}}}")
        else:  # `escape` drops the space that follows a mark
            latex.append(f" {escape(part)}" if part.startswith(" ") else escape(part))
    return "".join(latex)


def bibtex(paragraph: str) -> str:
    """Return the BibTeX entries that `paragraph` cites."""
    cited = _split(paragraph)[1::2]
    return "\n\n".join(entry for key, entry in _entries().items() if key in cited) + "\n"
