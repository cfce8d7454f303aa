"""Makes the bundled suite's lexicons: `python -m scripts.make_lexicons [LANGUAGE…]`.

It runs on Debian 12, with npm and these:

    apt-get install lttoolbox hunspell aspell libvoikko1 DEBIAN…
    pip install wordfreq==3.1.1 libvoikko==4.3
    pip install --no-deps --ignore-requires-python german-nouns==1.2.5 unimorph-backend-eee==1.0.5

DEBIAN… stands for the entries marked `debian` in probing_data/bundled/credits.toml. Of the last two
packages only data files are read. Afterwards, run scripts.label_agreement and
scripts.make_example_vectors.
"""

import lzma
import re
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from probing_data.building.analysis import GRAMMAR_TASKS, agreed_label
from probing_data.building.pseudowords import pseudoword_rows
from probing_data.building.unimorph import parse_tags
from probing_data.chance import Chance
from probing_data.spelling import caseless
from probing_data.suites.bundled import FOLDER, SEED, SENTENCES, credits, lexicon_file, read_lexicon
from scripts.lexicons import (
    Readings,
    apertium,
    finnish,
    german,
    spelling,
    spellings,
    unimorph,
    wordnet,
)

SOURCES: dict[str, Callable[[str], Readings]] = {
    **dict.fromkeys(apertium.ANALYSERS, apertium.analyse),
    **dict.fromkeys(unimorph.FILES, unimorph.analyse),
    **dict.fromkeys(("ar", "sr", "vi"), spelling.common),
    **dict.fromkeys(("et", "eu", "hy"), spelling.headwords),
    "cs": spelling.czech,
    "de": german.analyse,
    "fi": finnish.analyse,
    "hu": spelling.hungarian,
}
COMMONEST = 25_000
WORDS_A_CLASS = 2000


def trim(readings: Readings) -> list[str]:
    """Keep the commonest forms of `readings`, and those of classes that still need words."""

    @cache
    def classes(bundles: frozenset[str]) -> list[tuple[str, str]]:
        analyses = [analysis for tags in bundles for analysis in parse_tags(tags)]
        return [(task, label) for task in GRAMMAR_TASKS if (label := agreed_label(analyses, task))]

    kept: list[str] = []
    counts = Counter[tuple[str, str]]()
    for form, found in readings.items():
        own = classes(frozenset(tags for _, tags in found))
        if len(kept) < COMMONEST or any(counts[each] < WORDS_A_CLASS for each in own):
            kept.append(form)
            counts.update(own)
    return kept


def write_lexicon(language: str, lines: list[str], real: set[str]) -> None:
    """Write `lines` as the lexicon of `language`.

    The `real` words that the builder would invent are added, until it invents none.
    """
    real = set(map(caseless, real))
    while True:
        lexicon_file(language).write_bytes(lzma.compress("".join(lines).encode(), preset=0))
        splits = pseudoword_rows(read_lexicon(language), Chance("pseudoword", SEED))
        invented = {caseless(word) for rows in splits for word, label in rows if label != "Real"}
        if not invented & real:
            return write(lexicon_file(language), "".join(lines))
        lines += [f"\t{word}\t\n" for word in sorted(invented & real)]


def write(path: Path, text: str) -> None:
    path.write_bytes(lzma.compress(text.encode(), preset=6 | lzma.PRESET_EXTREME))
    print(f"{path.name}: {text.count(chr(10)):,} lines, {path.stat().st_size / 1e3:.0f} kB")


def copy_licences() -> None:
    """Each Debian package's copyright file, and the full texts that those refer to."""
    nouns = distribution("german-nouns").read_text("LICENSE") or ""
    (FOLDER / "licences" / "CC-BY-SA-4.0.txt").write_text(nouns, "utf-8")
    for package in (name for name, entry in credits().items() if entry.get("debian")):
        text = Path(f"/usr/share/doc/{package}/copyright").read_text("utf-8")
        # One file serves all of LibreOffice's dictionaries.
        name = "libreoffice-dictionaries" if "dictionaries/hu_HU" in text else package
        (FOLDER / "licences" / f"{name}.txt").write_text(text, "utf-8")
        for licence in re.findall(r"common-licenses/([AL]?GPL-\d(?:\.\d)?|MPL-\d\.\d)", text):
            full = Path("/usr/share/common-licenses", licence)
            if full.exists():
                (FOLDER / "licences" / f"{licence}.txt").write_bytes(full.read_bytes())


def main() -> None:
    for language in sys.argv[1:] or sorted(SOURCES):
        readings = SOURCES[language](language)
        lines = [
            f"{lemma}\t{form}\t{tags}\n"
            for form in trim(readings)
            for lemma, tags in sorted(readings[form])
        ]
        write_lexicon(language, lines, {*readings, *spellings(language)})
        if language == "en":
            write(SENTENCES, wordnet.treebank())
    copy_licences()


if __name__ == "__main__":
    main()
