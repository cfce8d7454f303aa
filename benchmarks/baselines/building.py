"""Building tasks: `python -m benchmarks.baselines.building SOURCE OUT`.

It builds the single-word tasks alone, so it does less than we do: no pairs and no pseudowords.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs.unimorph import FEATURES


def main(source: Path, out: Path) -> None:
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


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
