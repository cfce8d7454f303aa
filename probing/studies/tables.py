"""A study's numbers as rows and tables."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from probing.exports.table import MISSING, TextTable, flatten, number
from probing.studies.schema import Standing, StudyRecord
from probing.studies.views import transfer_matrix
from probing.studies.wording import counted, points

MOST_COLUMNS = 30  # with more, a paper's table has a column for each language
SHARE = "the share of the strongest common baseline's errors that a model removes"


class Entry(NamedTuple):
    text: str
    best: bool = False
    tied: bool = False


class GridColumn(NamedTuple):
    group: str  # stands over it and its neighbours
    title: str
    entries: dict[str, Entry]  # by model


@dataclass(frozen=True)
class Grid:
    """A row for each model."""

    caption: str
    models: list[str]
    columns: list[GridColumn]


def records(study: StudyRecord) -> list[dict[str, Any]]:
    """A row for each cell, failed ones too, and for each transfer to another language."""
    benchmarks = {(each.language, each.task): each for each in study.benchmarks}
    rows: list[dict[str, Any]] = []
    for run in study.runs:
        for task in run.tasks:
            row = {"model": run.model, "language": run.language, "task": task}
            row |= {"train_language": run.language, "status": run.status}
            if run.status == "done" and (cell := study.cell(run.model, run.language, task)):
                row |= vars(benchmarks[run.language, task]) | flatten(vars(cell))
            rows.append(row | {"error": run.error})
    for each in study.transfer:
        if each.train_language != each.test_language:
            baseline = {"baseline": "majority", "baseline_value": each.majority}
            rows.append(flatten(vars(each)) | baseline | {"language": each.test_language})
    columns = (
        *("model", "language", "task", "train_language", "layer", "metric", "value"),
        *("interval_low", "interval_high", "rows", "coverage", "baseline", "baseline_value"),
        *("share", "shared", "best", "tied", "same_model", "status", "error"),
    )
    return [{name: ({"status": "done"} | row).get(name) for name in columns} for row in rows]


def ranking_table(study: StudyRecord) -> TextTable:
    rows = [
        [
            str(each.rank),
            each.model,
            ", ".join(each.tied_with) or MISSING,
            f"{points(each.mean)}%",
            " to ".join(f"{points(end)}%" for end in each.interval),
        ]
        for each in study.ranking
    ]
    shared = counted(sum(each.shared for each in study.benchmarks), "shared cell")
    return TextTable(
        f"The mean of {SHARE}, over {shared}.",
        ["Rank", "Model", "Tied with", "Mean", "95% interval"],
        rows,
        3,
        {
            "Rank": "is 1, and 1 more for each model that a paired test finds better",
            "95% interval": "covers the sampling of test rows, not training or the choice of tasks",
        },
    )


def cell_table(study: StudyRecord) -> TextTable:
    rows = [
        [
            *(each.model, study.language_names[each.language], study.task_names[each.task]),
            *(each.layer, number(each.value), " to ".join(map(number, each.interval))),
        ]
        for each in study.cells
    ]
    header = ["Model", "Language", "Task", "Layer", "Score", "95% interval"]
    return TextTable("Each cell's score.", header, rows, 4)


def transfer_table(study: StudyRecord, model: str, task: str) -> TextTable:
    matrix = transfer_matrix(study, model, task)
    codes = [each.code for each in matrix.languages]
    rows = [
        [code, *(f"{number(it.value)} ({number(it.majority)})" if it else MISSING for it in row)]
        for code, row in zip(codes, matrix.cells, strict=True)
    ]
    caption = (
        f"{model}, {study.task_names[task]}: trained in the row's language, and tested in the "
        "column's (with its majority baseline)."
    )
    return TextTable(caption, ["Trained in", *codes], rows, 1)


def paper_grid(study: StudyRecord) -> Grid:
    """Every cell if they fit a page, and otherwise each language's mean."""
    if len(study.benchmarks) <= MOST_COLUMNS or len(study.language_rankings) == 1:
        columns, metrics = _cell_columns(study), {each.metric for each in study.benchmarks}
        what = " or ".join(sorted(metrics)).replace("spearman", "Spearman's correlation")
        caption = f"Test {what or 'scores'} (times 100). Mean is that of {SHARE} (%)"
    else:
        columns = [
            GridColumn("", code, _entries(ranking))
            for code, ranking in study.language_rankings.items()
        ]
        caption = f"The mean over each language's tasks of {SHARE} (%). Mean is the same"
    mean = GridColumn("", "Mean", _entries(study.ranking))
    caption += (
        ", over the cells that all models have. The best of a column is bold, and a dagger marks "
        "those that a paired test cannot tell from it."
    )
    return Grid(caption, study.ranked_models, [mean, *columns])


def _cell_columns(study: StudyRecord) -> list[GridColumn]:
    columns = []
    for task in study.tasks:
        for language in study.language_rankings:
            cells = filter(None, (study.cell(model, language, task.id) for model in study.models))
            entries = {
                each.model: Entry(f"{each.value * 100:.1f}".replace("-", "−"), each.best, each.tied)
                for each in cells
            }
            titles = (task.name, language)
            if len(study.language_rankings) == 1:
                titles = (study.language_names[language], task.name)
            if entries:
                columns.append(GridColumn(*titles, entries))
    return columns


def _entries(ranking: tuple[Standing, ...]) -> dict[str, Entry]:
    entries = {}
    for each in ranking:
        best = each.mean == ranking[0].mean
        tied = not best and each.model in ranking[0].tied_with
        entries[each.model] = Entry(points(each.mean), best, tied)
    return entries
