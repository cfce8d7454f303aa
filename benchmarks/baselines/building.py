"""Building tasks: `python -m benchmarks.baselines.building SOURCE OUT`.

The same tasks by the same rules: a lemma has one split, an ambiguous word has no label, and
classes are balanced. It knows only flat tags, normalises no spelling, and reports nothing.
"""

import csv
import random
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

TAGS = Path(__file__).parents[2] / "probing_data/catalogue/features.tsv"
SIZES = {"train": 7000, "dev": 2000, "test": 1000}
AMBIGUOUS, ABSENT = -2, -1
rng = np.random.default_rng(0)


def read_words(source: Path) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """A row for each form, in random order, with a code for each label; and the codes' labels."""
    types = {"lemma": object, "form": object, "tags": "category"}
    table = pd.read_csv(
        source, sep="\t", names=list(types), dtype=types, quoting=csv.QUOTE_NONE, na_filter=False
    )
    with TAGS.open(encoding="utf-8") as file:
        known = {row["unimorph"]: row for row in csv.DictReader(file, delimiter="\t")}
    bundles = pd.DataFrame(
        {known[tag]["task"]: known[tag]["label"] for tag in tags if tag in known}
        | {"feature-count": str(len(tags))}
        for tags in table.tags.cat.categories.str.split(";")
    )
    lemma_of, lemmas = pd.factorize(table.lemma)
    codes = {"lemma": lemma_of, "split": rng.choice(3, len(lemmas), p=[0.7, 0.2, 0.1])[lemma_of]}
    codes["bundle"], labels = table.tags.cat.codes.to_numpy(), {}
    for task in bundles:
        of_bundle, names = pd.factorize(bundles[task])
        codes[task], labels[task] = of_bundle.astype(np.int8)[codes["bundle"]], names.to_numpy()
    form_of, forms = pd.factorize(table.form.to_numpy())
    grouped = pd.DataFrame(codes).groupby(form_of, sort=False)
    least = grouped.min()
    words = least.where(least == grouped.max(), AMBIGUOUS)
    words["form"] = pd.Series(forms, dtype=object)
    words["word-length"] = np.minimum((np.fromiter(map(len, forms), int) - 1) // 4, 5)
    labels["word-length"] = np.array(["1-4", "5-8", "9-12", "13-16", "17-20", "21-"], object)
    return words[[" " not in form for form in forms]].sample(frac=1, random_state=0), labels


def pairable(words: pd.DataFrame, size: int) -> pd.DataFrame:
    """Words with one reading: some, and as many other forms of their lemmas."""
    clear = words[(words.lemma >= 0) & (words.bundle >= 0)]
    first, rest = clear[: 2 * size], clear[2 * size :]
    return pd.concat([first, rest[rest.lemma.isin(first.lemma)][: 2 * size]], ignore_index=True)


def odd_feature(words: pd.DataFrame, features: list[str]) -> tuple[np.ndarray, ...]:
    """Each word with its neighbour among those that are equal but for one feature, or the lemma."""
    columns = ["lemma", *features]
    codes = words[[*columns, "pos"]].to_numpy()
    weights = rng.integers(1, 2**62, codes.shape[1])
    whole, found = codes @ weights, []
    for label in range(len(columns)):
        own = codes[:, label]
        key = whole - own * weights[label]
        order = np.flatnonzero(own >= 0)
        order = order[key[order].argsort(kind="stable")]
        one, other = order[1:], order[:-1]
        kept = (key[one] == key[other]) & (own[one] != own[other])
        found.append(np.stack([one[kept], other[kept], np.full(kept.sum(), label)]))
    one, other, label = rng.permutation(np.hstack(found), axis=1)
    return words.form.to_numpy()[one], words.form.to_numpy()[other], label


def shared_feature(words: pd.DataFrame, features: list[str], size: int) -> tuple[np.ndarray, ...]:
    """Each word with six random others and a form of its lemma, where just one thing is equal."""
    codes, count = words[["lemma", *features]].to_numpy(), min(size, len(words))
    kin = pd.Series(range(len(words))).groupby(words.lemma).shift(-1, fill_value=0)[:count]
    one = np.tile(np.arange(count), 7)
    other = np.concatenate([rng.integers(count, size=6 * count), kin])
    same = (codes[one] == codes[other]) & (codes[one] != ABSENT)
    bundles = words.bundle.to_numpy()
    kept = (same.sum(axis=1) == 1) & (bundles[one] != bundles[other])
    kept &= ~pd.Series(np.minimum(one, other) * len(words) + np.maximum(one, other)).duplicated()
    forms = words.form.to_numpy()
    return forms[one[kept]], forms[other[kept]], same[kept].argmax(axis=1)


def pseudowords(parts: list[pd.DataFrame]) -> Iterator[tuple[np.ndarray, ...]]:
    """Two inner letters are replaced, so that all trigrams are real and no real word begins so."""
    real = sorted(pd.concat(part.form for part in parts).sort_index().tolist())
    trigrams, bridges, invented = set(), defaultdict(list), set()
    for form in parts[0].form[:10_000].tolist():
        padded = f" {form} "
        trigrams.update([padded[at : at + 3] for at in range(len(form))])
        for at in range(len(form) - 3):
            bridges[form[at] + form[at + 3]].append(form[at + 1 : at + 3])
    for part, size in zip(parts, SIZES.values(), strict=True):
        rows: list[str] = []
        for form in part.form[: 4 * size].tolist():
            for _ in range(12 if len(form) > 3 else 0):
                at = 1 + int(random.random() * max(1, len(form) - 5))
                if not (choices := bridges.get(form[at - 1] + form[at + 2])):
                    continue
                twin = form[:at] + random.choice(choices) + form[at + 2 :]
                padded, stem = f" {twin} ", twin[: max(at + 2, len(twin) - 2)]
                if (
                    padded[at - 1 : at + 2] in trigrams
                    and padded[at + 2 : at + 5] in trigrams
                    and not real[bisect_left(real, stem) % len(real)].startswith(stem)
                    and twin not in invented
                ):
                    invented.add(twin)
                    rows += form, twin
                    break
            if len(rows) >= size:
                break
        yield np.array(rows, object), np.arange(len(rows)) % 2


def write(folder: Path, splits: list[tuple[np.ndarray, ...]], labels: np.ndarray) -> None:
    """Each split is columns of words, and their labels' codes. The classes take turns."""
    counts = [np.bincount(split[-1] + 2, minlength=len(labels) + 2)[2:] for split in splits]
    usable = (counts[0] >= 20) & (counts[1] >= 2) & (counts[2] >= 2)
    if usable.sum() < 2:
        return
    folder.mkdir(parents=True)
    for (name, size), (*words, codes), count in zip(SIZES.items(), splits, counts, strict=True):
        most = min(size, 3 * np.sort(count[usable])[-2])
        classes = [np.flatnonzero(codes == code)[:most] for code in np.flatnonzero(usable)]
        turns = np.concatenate([np.arange(len(each)) for each in classes])
        rows = rng.permutation(np.concatenate(classes)[turns.argsort(kind="stable")[:size]])
        lines = map(
            "\t".join, zip(*(each[rows] for each in words), labels[codes[rows]], strict=True)
        )
        (folder / f"{name}.txt").write_text("\n".join([*lines, ""]), encoding="utf-8")


def main(source: Path, out: Path) -> None:
    words, labels = read_words(source)
    parts = [words[words.split == split] for split in range(3)]
    for task, names in labels.items():
        write(out / task, [(part.form.to_numpy(), part[task].to_numpy()) for part in parts], names)
    features = [task for task in labels if task not in ("pos", "feature-count", "word-length")]
    names = np.array(["lemma", *features], object)
    pools = [(pairable(part, size), size) for part, size in zip(parts, SIZES.values(), strict=True)]
    write(out / "odd-feature", [odd_feature(pool, features) for pool, _ in pools], names)
    write(out / "shared-feature", [shared_feature(pool, features, n) for pool, n in pools], names)
    write(out / "pseudoword", list(pseudowords(parts)), np.array(["Real", "Invented"], object))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
