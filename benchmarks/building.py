"""Building tasks from a UniMorph file, beside a pandas script: `python -m benchmarks.building`.

The input is an invented language, at 100,000 forms and at ten times that. The peer is the script
that one would write for the single-word tasks alone, so it does less: no pairs and no pseudowords.
"""

import random
import sys
import tempfile
from itertools import product
from pathlib import Path

from benchmarks.measure import LINSPECTOR, median, print_timings, time_process

RUNS = {100_000: 3, 1_000_000: 1}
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


def peer(source: Path, out: Path) -> None:
    import numpy as np
    import pandas as pd

    table = pd.read_csv(
        source, sep="\t", names=["lemma", "form", "tags"], dtype={"tags": "category"}
    )
    bundles = {tags: tags.split(";") for tags in table.tags.cat.categories}
    labels = {"pos": table.tags.map({tags: parts[0] for tags, parts in bundles.items()})}
    labels["feature-count"] = table.tags.map({tags: len(parts) for tags, parts in bundles.items()})
    labels["word-length"] = ((table.form.str.len() - 1) // 4).clip(upper=5)
    for task, values in (FEATURES["N"] | FEATURES["V"]).items():
        found = {tags: "".join(values.keys() & parts) for tags, parts in bundles.items()}
        labels[task] = table.tags.map(found)
    generator = np.random.default_rng(0)
    lemmas, distinct = pd.factorize(table.lemma)
    table["split"] = generator.choice(3, len(distinct), p=[0.7, 0.2, 0.1])[lemmas]
    table["word"] = pd.factorize(table.form)[0]
    table["apart"] = table.groupby("word").split.transform("nunique") == 1
    for task, label in labels.items():
        rows = table.assign(label=label).sample(frac=1, random_state=0)
        clear = rows.groupby("word").label.transform("nunique") == 1
        rows = rows[clear & rows.apart & (rows.label != "")].drop_duplicates("word")
        (out / task).mkdir(parents=True)
        for split, (name, size) in enumerate((("train", 7000), ("dev", 2000), ("test", 1000))):
            part = rows[rows.split == split]
            part = part.groupby("label", observed=True).head(size // part.label.nunique())
            part[["form", "label"]].to_csv(out / task / f"{name}.txt", sep="\t", index=False)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        commands = {
            "linspector tasks build": (*LINSPECTOR, "tasks", "build", source, "--out"),
            "pandas, single words only": (sys.executable, "-m", "benchmarks.building", source),
        }
        for forms, runs in RUNS.items():
            write_unimorph(source, forms)
            timings = {
                name: median(
                    [time_process([*command, tempfile.mkdtemp(dir=scratch)]) for _ in range(runs)]
                )
                for name, command in commands.items()
            }
            print_timings(f"{forms:,} forms", timings)


if __name__ == "__main__":
    if sys.argv[1:]:
        peer(*map(Path, sys.argv[1:]))
    else:
        main()
