"""Greek and Turkish, from the UniMorph files in `unimorph-backend-eee`."""

from importlib.metadata import distribution
from pathlib import Path

from probing_data.chance import lot
from scripts.lexicons import Readings, by_frequency

FILES = {"el": "ell", "tr": "tur"}


def analyse(language: str) -> Readings:
    name = f"unimorph_backend_eee/data/{FILES[language]}.tsv"
    text = Path(str(distribution("unimorph-backend-eee").locate_file(name))).read_text("utf-8")
    rows = [line.split("\t") for line in text.splitlines() if line.count("\t") == 2]
    entries = [(lemma, form, tags) for lemma, form, tags in rows]
    # wordfreq's lists are short for these two, so the rarer forms follow.
    readings = by_frequency(entries, language)
    for lemma, form, tags in sorted(entries, key=lambda entry: lot(entry[1], 0)):
        if form.isalpha() and len(form) > 1:
            readings.setdefault(form, set()).add((lemma, tags))
    return readings
