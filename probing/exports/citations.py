"""From the [@key] marks of a methods paragraph to LaTeX and BibTeX."""

import re
from pathlib import Path

from probing.exports.latex import escape


def _entries() -> dict[str, str]:
    text = Path(__file__).with_name("references.bib").read_text(encoding="utf-8")
    return {re.split("[{,]", entry)[1]: entry for entry in text.strip().split("\n\n")}


def _split(paragraph: str) -> list[str]:
    """Text and keys by turns."""
    return re.split(rf" \[@({'|'.join(_entries())})\]", paragraph)


def with_cite(paragraph: str) -> str:
    parts = _split(paragraph)
    return "".join(
        rf"~\cite{{{part}}}" if place % 2 else " " * part.startswith(" ") + escape(part)
        for place, part in enumerate(parts)
    )


def bibtex(paragraph: str) -> str:
    cited = _split(paragraph)[1::2]
    return "\n\n".join(entry for key, entry in _entries().items() if key in cited) + "\n"
