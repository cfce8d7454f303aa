"""A UniMorph file of an invented language."""

import random
from itertools import product
from pathlib import Path

FEATURES = {
    "N": {
        "number": {"SG": "", "PL": "it"},
        "case": {"NOM": "", "ACC": "", "GEN": "en", "DAT": "al", "INS": "ko"},
        "definiteness": {"INDF": "", "DEF": "sa"},
    },
    "V": {
        "tense": {"PRS": "a", "PST": "ed", "FUT": "or"},
        "mood": {"IND": "", "SBJV": "is"},
        "person": {"1": "m", "2": "t", "3": ""},
        "number": {"SG": "", "PL": "e"},
    },
}


def write_unimorph(path: Path, forms: int) -> None:
    generator = random.Random(0)
    syllables = ["".join(each) for each in product("bdfghklmnprstvð", "aeiouáø", ["", *"lnrs"])]
    lines: list[str] = []
    while len(lines) < forms:
        lemma = "".join(generator.choices(syllables, k=generator.randint(2, 4)))
        pos = generator.choice("NNV")
        for cell in product(*(values.items() for values in FEATURES[pos].values())):
            tags, endings = zip(*cell, strict=True)
            lines.append(f"{lemma}\t{lemma}{''.join(endings)}\t{pos};{';'.join(tags)}\n")
    path.write_text("".join(lines[:forms]), encoding="utf-8")
