"""Made-up languages with tasks and vectors. Each has its own labels, and one space holds all."""

import numpy as np

from tests.probing.made_up import SIZES, table_of, write_task, write_vectors

LABELS = {"de": ("Acc", "Dat", "Nom"), "fi": ("Acc", "Ine", "Nom", "Par"), "tr": ("Dat", "Nom")}
ALL_LABELS = sorted({label for labels in LABELS.values() for label in labels})


def language(code, signal=1.5, width=8):
    rng = np.random.default_rng(list(code.encode()))
    shares = np.arange(2.0, len(LABELS[code]) + 2)
    labels = rng.choice(LABELS[code], sum(SIZES), p=shares / shares.sum())
    vectors = rng.normal(size=(len(labels), width)).round(3)
    vectors[np.arange(len(labels)), np.searchsorted(ALL_LABELS, labels)] += signal
    return vectors, labels


def write_languages(folder):
    """tasks/CODE/case, tasks/de/tense, CODE.good.vec, CODE.poor.vec and all.vec."""
    everything = {}
    for code in LABELS:
        vectors, labels = language(code)
        write_task(folder / "tasks" / code / "case", labels, code + "{}")
        everything |= table_of(vectors, code + "{}")
        for name, signal in (("good", 3), ("poor", 0.5)):
            table = table_of(language(code, signal)[0], code + "{}")
            write_vectors(folder / f"{code}.{name}.vec", table)
    write_task(folder / "tasks/de/tense", language("de")[1] == "Nom", "de{}")
    write_vectors(folder / "all.vec", everything)
    return folder
