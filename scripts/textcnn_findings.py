"""Checks the findings of "What Does a TextCNN Learn?", and writes docs/textcnn-findings.md.

    python -m scripts.textcnn_findings CORPORA [--models DIR]

CORPORA holds trec/{train,test}.label and sst2/{train,test}.txt. Models that are already in DIR are
used again, so empty it after a change to training.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from probing.training.train import train_textcnn
from probing.units.counts import Thresholds
from probing.units.explain import explain_units

PAGE = Path(__file__).parent.parent / "docs/textcnn-findings.md"
CORPORA = {"TREC": ("trec", "label"), "SST-2": ("sst2", "txt")}
SEEDS = range(5)
Report = dict[str, Any]
Reports = dict[str, list[Report]]
Measure = Callable[[Report], float]


def explain(corpora: Path, folder: str, suffix: str, seed: int, models: Path) -> Report:
    train, test = (corpora / folder / f"{part}.{suffix}" for part in ("train", "test"))
    if not (model := models / f"{folder}-{seed}.safetensors").exists():
        train_textcnn(train, test, seed=seed).save_model(model)
    return explain_units(model, train, test=test, seed=seed).to_dict()


def count(label: str, groups: str = "L1 L2", key: str = "counts") -> Measure:
    def measure(report: Report) -> float:
        labels = report["labels"] if label == "*" else [label]
        chosen = [x for x in report["layers"] + report["sets"] if x["name"] in groups.split()]
        return float(sum(each[key][name] for each in chosen for name in labels))

    return measure


def of_layer(depth: int, key: str, level: int | None = None) -> Measure:
    def measure(report: Report) -> float:
        value = report["layers"][depth - 1][key]
        return float(value if level is None else value[level])

    return measure


def mixed_by_majority(depth: int) -> Measure:
    """The "other" kernels if a repeated n-gram took the label of most of its sentences."""

    def is_mixed(unit: dict[str, Any]) -> bool:
        commonest = {next(iter(entry["sentences"])) for entry in unit["top"][:3]}
        return not unit["dead"] and (len(commonest) > 1 or len(unit["top"]) < 3)

    return lambda report: sum(
        is_mixed(unit) for x in report["sets"] if x["layer"] == f"L{depth}" for unit in x["units"]
    )


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def spread(reports: list[Report], measure: Measure, digits: int = 0) -> str:
    values = list(map(measure, reports))
    low, high = (f"{value:,.{digits}f}" for value in (min(values), max(values)))
    return f"{mean(values):,.{digits or 1}f} ({low} to {high})"


def by_corpus(reports: Reports, rows: Iterable[tuple[str, Measure, int]]) -> str:
    cells = ([name, *(spread(x, what, n) for x in reports.values())] for name, what, n in rows)
    return table(["", *reports], cells)


def verdict(reports: list[Report], claim: Callable[[Report], bool]) -> str:
    seeds = sum(map(claim, reports))
    word = {0: "**fails**", len(reports): "**holds**"}.get(seeds, "**mixed**")
    return f"{word}: {seeds} of {len(reports)} seeds"


def more(first: Measure, second: Measure, times: float = 1) -> Callable[[Report], bool]:
    return lambda report: first(report) > times * second(report)


def removal(step: int, order: str) -> Measure:
    return lambda report: float(report["pruning"][order][step])


def verdicts(reports: Reports) -> str:
    claims = {
        "More than half of the kernels prefer one label": more(count("*"), lambda _: 384, 0.5),
        "More than half prefer one label, and keep it on the test rows": more(
            count("*", key="confirmed"), lambda _: 384, 0.5
        ),
        'Layer 1 has more "other" kernels': more(count("other", "L1"), count("other", "L2")),
        **{
            f"Layer 2 has stronger correlations (more pairs above {level})": more(
                of_layer(2, "above", at), of_layer(1, "above", at)
            )
            for at, level in enumerate(Thresholds.levels)
        },
        "Layer 2 has more bridges": more(of_layer(2, "bridges"), of_layer(1, "bridges")),
        "r is never much below zero (no pair below −0.1)": lambda x: (
            not any(layer["well_below_zero"] for layer in x["layers"])
        ),
        "Correlation may guide compression (beats random removal, averaged over the curve)": (
            lambda x: sum(x["pruning"]["redundant"]) > sum(x["pruning"]["random"])
        ),
    }
    on_trec = {
        "HUM and NUM take far more kernels than ABBR (each over 3 times as many)": lambda x: all(
            more(count(label), count("ABBR"), 3)(x) for label in ("HUM", "NUM")
        ),
        "Most of layer 2's ABBR kernels are in the window-4 tower": more(
            count("ABBR", "L2-4"), count("ABBR", "L2"), 0.5
        ),
    }
    rows = [
        [name, *(verdict(x, claim) for x in reports.values())] for name, claim in claims.items()
    ]
    rows += [[name, verdict(reports["TREC"], claim), "–"] for name, claim in on_trec.items()]
    return table(["the paper's claim", *reports], rows)


def page(reports: Reports) -> str:
    trec, layers = reports["TREC"], (1, 2)
    accuracy = removal(0, "redundant")
    accuracies = (
        [name, *(f"{accuracy(x):.3f}" for x in each), f"**{mean(map(accuracy, each)):.3f}**"]
        for name, each in reports.items()
    )
    labels = [
        ("with a label, of 384", count("*"), 0),
        ("expected with shuffled labels", count("*", key="shuffled"), 1),
        ("that keep it on the test rows", count("*", key="confirmed"), 0),
        ("expected to keep it by chance", count("*", key="confirmed_shuffled"), 1),
        *((f'"other" in layer {n}', count("other", f"L{n}"), 0) for n in layers),
        *((f'"other" in layer {n}, by majority', mixed_by_majority(n), 0) for n in layers),
        ("dead", count("dead"), 0),
    ]
    sets = [each["name"] for each in trec[0]["sets"]]
    by_set = (
        [name, *(f"{mean(map(count(name, x), trec)):.1f}" for x in sets), spread(trec, count(name))]
        for name in trec[0]["sets"][0]["counts"]
    )
    pairs = [
        *(
            (f"pairs above {level}, layer {n}", of_layer(n, "above", at), 0)
            for at, level in enumerate(Thresholds.levels)
            for n in layers
        ),
        *((f"pairs below −0.1, layer {n}", of_layer(n, "well_below_zero"), 0) for n in layers),
        *((f"lowest r, layer {n}", of_layer(n, "lowest_r"), 2) for n in layers),
        *((f"bridges, layer {n}", of_layer(n, "bridges"), 0) for n in layers),
    ]
    orders = [(name, order) for name in reports for order in ("redundant", "random")]
    curves = (
        [str(removed), *(f"{mean(map(removal(step, y), reports[x])):.3f}" for x, y in orders)]
        for step, removed in enumerate(trec[0]["pruning"]["removed"])
        if step % 2 == 0 or step == 15
    )
    return f"""# The TextCNN paper's findings, checked

This page checks the claims of *What Does a TextCNN Learn?* on TREC (Li and Roth, 2002) and on the
whole sentences of SST-2 (Socher et al., 2013). Each corpus has five [TextCNNs](textcnn.md), trained
from random embeddings with the defaults and seeds 0 to 4, and analysed on its training file. Our
copy of the paper gives no kernel counts, so its claims are compared and its numbers are not.

`python -m scripts.textcnn_findings CORPORA` writes this page. Another processor rounds differently,
which acts like another seed. A cell with brackets gives the mean of the seeds, then their range.

## Verdicts

A claim holds if it is true for every seed. The tests in brackets are our reading of its words.

{verdicts(reports)}

## Test accuracy

{table(["", *(f"seed {seed}" for seed in SEEDS), "mean"], accuracies)}

## Kernel labels

{by_corpus(reports, labels)}

A repeated n-gram has a label only if all its sentences agree. Short n-grams repeat more, so that
rule could favour "other" in layer 1. The rows "by majority" give each n-gram its commonest label
instead. With two labels, chance alone gives about a quarter of the kernels a label. The labels are
shuffled after training, so memorised training rows count towards a preference too. They do not help
a kernel to keep its label on the test rows.

TREC's kernels by label and set:

{table(["label", *sets, "all"], by_set)}

ABBR is also by far the rarest label, with 86 of the 5,452 rows. So its few kernels do not show that
it is easier to recognise, which is what the paper concludes.

## Correlations and bridges

A layer has 6,048 pairs, less those with a dead kernel.

{by_corpus(reports, pairs)}

## Removing kernels

Mean test accuracy as the 192 kernels of layer 2 are set to zero, with no further training: the most
redundant first, and in random order.

{table(["removed", *(f"{name}, {order}" for name, order in orders)], curves)}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--models", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (models := given.models or Path(scratch)).mkdir(exist_ok=True)
        reports = {
            name: [explain(given.corpora, *files, seed, models) for seed in SEEDS]
            for name, files in CORPORA.items()
        }
    PAGE.write_text(page(reports), encoding="utf-8")


if __name__ == "__main__":
    main()
