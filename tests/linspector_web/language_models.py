"""A tiny language model with pairs that it can read."""

import shutil

from tests.probing.causal.planted import NOUNS, planted, treebank
from tests.probing.sources.neural import tiny

SECRET = "cats"  # in every file of pairs, and in no text of ours
ROWS = [
    (f"the {noun}{end} near cats {good} .", f"the {noun}{end} near cats {bad} .", kind)
    for noun in NOUNS[:12]
    for end, good, bad, kind in [("", "is", "are", "cats-a"), ("s", "is", "are", "cats-b")]
]


def write_lab(folder):
    """A model, a checkpoint and an encoder without a head as zips, a treebank and a table."""
    for name, reads in [("model", {}), ("step-10", {"reads": 0})]:
        for part in planted(**reads):
            part.save_pretrained(folder / name)
        shutil.make_archive(folder / name, "zip", folder / name)
    model, _ = tiny.save(folder / "encoder", "bert")
    model.base_model.save_pretrained(folder / "encoder")
    shutil.make_archive(folder / "encoder", "zip", folder / "encoder")
    (folder / "xx.conllu").write_text(treebank())
    rows = [("sentence_good", "sentence_bad", "phenomenon"), *ROWS]
    (folder / "mine.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    return folder
