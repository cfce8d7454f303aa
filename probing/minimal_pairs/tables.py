"""A report on minimal pairs in tables and figures."""

from collections.abc import Sequence

from probing.exports.figures import Dots, Figure, Lines, Series
from probing.exports.table import TextTable, commonest_first, number
from probing.minimal_pairs.schema import CHANCE, Average, PairsRecord, Part
from probing.schema import FINAL, Score

TITLES = {"distance": "Distance", "nouns_between": "Nouns in between", "phenomenon": "Phenomenon"}
MOST_PANELS = 12
NUMBERS = ["Accuracy", "95% interval"]
GLOSSARY = {
    "Accuracy": "is the share of pairs whose good sentence scores higher; chance is 0.5",
    "95% interval": "shows how far it could move with other pairs of the same kind",
}


def _numbers(result: Score | Average | Part) -> list[str]:
    return [number(result.value), " to ".join(map(number, result.interval))]


def sets_table(record: PairsRecord) -> TextTable:
    scores = record.select().values()
    rows = [[record.task(s.task).name, str(s.pairs), *_numbers(s)] for s in scores]
    if mean := record.average():
        rows.append(["Mean", str(sum(each.pairs for each in scores)), *_numbers(mean)])
    caption = f"Accuracy of {record.title} on minimal pairs."
    return TextTable(caption, ["Set", "Pairs", *NUMBERS], rows, 1, GLOSSARY)


def further_tables(record: PairsRecord) -> dict[str, TextTable]:
    """Those that have rows, by name."""
    means = [[each.name, str(each.sets), *_numbers(each)] for each in _phenomena(record)]
    header = ["Phenomenon", "Sets", *NUMBERS]
    tables = {"means": TextTable("Mean accuracy by phenomenon.", header, means, 1)}
    for by, title in TITLES.items():
        rows = [
            [record.task(each.task).name, each.label, str(each.pairs), *_numbers(each)]
            for each in (*record.parts, *record.phenomena)
            if each.by == by
        ]
        header = ["Set", title, "Pairs", *NUMBERS]
        tables[by] = TextTable(f"Accuracy by {title.lower()}.", header, rows, 2)
    if len(record.checkpoints) > 1:
        rows = [
            [name, each.checkpoint, *_numbers(each)]
            for name, curve in _curves(record).items()
            for each in curve
        ]
        header = ["Set", "Checkpoint", *NUMBERS]
        tables["checkpoints"] = TextTable("Accuracy by checkpoint.", header, rows, 2)
    skipped = [
        [task.name, reason, str(count)]
        for task in record.tasks
        for reason, count in commonest_first(record.skipped.get(task.id, {}))
    ]
    caption = "What was skipped in building the pairs."
    tables["skipped"] = TextTable(caption, ["Set", "Reason", "Count"], skipped, 2)
    return {name: table for name, table in tables.items() if table.rows}


def failures_table(record: PairsRecord, task: str | None = None) -> TextTable:
    """Of one set, or of all with their names. It quotes the pairs, so it is in no export."""
    first = 1 if task else 0
    rows = [
        [record.task(name).name, f.good, f.bad, f"{f.lead:.2f}"][first:]
        for name in ([task] if task else record.failures)
        for f in record.failures[name]
    ]
    caption = "The worst failures, with the bad sentence's lead in log-probability."
    return TextTable(caption, ["Set", "Good", "Bad", "Lead"][first:], rows, 3 - first)


def _phenomena(record: PairsRecord) -> list[Average]:
    return [each for each in record.averages if each.name != "all" and each.checkpoint == FINAL]


def _curves(record: PairsRecord) -> dict[str, Sequence[Score | Average]]:
    """Over the checkpoints: the means, and each set unless there are very many."""
    curves: dict[str, Sequence[Score | Average]] = {}
    for name in dict.fromkeys(each.name for each in record.averages):
        title = "Mean of all sets" if name == "all" else f"Mean of {name}"
        curves[title] = [each for each in record.averages if each.name == name]
    for task in record.tasks if len(record.tasks) <= MOST_PANELS else ():
        curves[task.name] = [each for each in record.scores if each.task == task.id]
    return curves


def pairs_figures(record: PairsRecord) -> dict[str, Figure]:
    def series(results: Sequence[Score | Average | Part]) -> Series:
        values, intervals = [each.value for each in results], [each.interval for each in results]
        return Series("Accuracy, 95% interval", values, intervals)

    def dots(title: str, results: dict[str, Score | Average | Part]) -> Dots:
        return Dots(title, list(results), [series([*results.values()])], "Accuracy", CHANCE)

    figures: dict[str, Figure] = {}
    if len(ticks := [each.name for each in record.checkpoints]) > 1:
        chance = Series("Chance", [CHANCE] * len(ticks), baseline=True)
        panels = [(name, [series(curve), chance]) for name, curve in _curves(record).items()]
        figures["checkpoints"] = Lines("By checkpoint", panels, "Checkpoint", "Accuracy", ticks)
    figures["sets"] = dots("By set", {record.task(t).name: s for t, s in record.select().items()})
    if means := _phenomena(record):
        figures["means"] = dots("Means by phenomenon", {each.name: each for each in means})
    for by, title in TITLES.items():
        parts: dict[str, Score | Average | Part] = {
            f"{record.task(each.task).name}, {title.lower()} {each.label}": each
            for each in (*record.parts, *record.phenomena)
            if each.by == by
        }
        if parts:
            figures[by.replace("_", "-")] = dots(f"By {title.lower()}", parts)
    return figures
