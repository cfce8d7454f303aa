"""The table of a paper: a row for each model, with the best and its ties marked."""

from dataclasses import dataclass
from typing import NamedTuple

from probing.studies.schema import Standing, StudyRecord
from probing.studies.wording import SHARE, points

MOST_COLUMNS = 30  # with more, there is a column for each language


class Entry(NamedTuple):
    text: str
    best: bool = False
    tied: bool = False


class GridColumn(NamedTuple):
    group: str  # stands over it and its neighbours
    title: str
    entries: dict[str, Entry]  # by model
    baseline: str = ""


@dataclass(frozen=True)
class Grid:
    """A row for each model."""

    caption: str
    models: list[str]
    columns: list[GridColumn]


def paper_grid(study: StudyRecord) -> Grid:
    """Every cell if they fit a page, and otherwise each language's mean."""
    one_language, few = len(study.language_rankings) == 1, len(study.benchmarks) <= MOST_COLUMNS
    if study.phenomenon_rankings and one_language and not few:
        columns = [
            GridColumn("", name.replace("_", " "), _entries(ranking))
            for name, ranking in study.phenomenon_rankings.items()
        ]
        caption = f"For each phenomenon, {SHARE} (%), averaged over sets. Mean: the same"
    elif few or one_language:
        columns, metrics = _cell_columns(study), {each.metric for each in study.benchmarks}
        what = " or ".join(sorted(metrics)).replace("spearman", "Spearman's correlation")
        caption = f"Test {what or 'scores'}, times 100. Mean: {SHARE} (%), averaged"
    else:
        columns = [
            GridColumn("", code, _entries(ranking))
            for code, ranking in study.language_rankings.items()
        ]
        caption = f"For each language, {SHARE} (%), averaged over tasks. Mean: the same"
    mean = GridColumn("", "Mean", _entries(study.ranking))
    caption += " over the cells that all models have."
    if any(column.baseline for column in columns):
        caption += " The last row has that baseline's score."
    if len(study.models) > 1:
        caption += (
            " The best of a column is bold, and a dagger marks those that a paired test cannot "
            "tell from it."
        )
    return Grid(caption, study.ranked_models, [mean, *columns])


def _cell_columns(study: StudyRecord) -> list[GridColumn]:
    columns, benchmarks = [], {(each.task, each.language): each for each in study.benchmarks}
    for task in study.tasks:
        for language in study.language_rankings:
            cells = [it for model in study.models if (it := study.cell(model, language, task.id))]
            entries = {
                each.model: Entry(_hundredths(each.value), each.best and len(cells) > 1, each.tied)
                for each in cells
            }
            titles = (task.name, language)
            if len(study.language_rankings) == 1:
                titles = (study.language_names[language], task.name)
            if entries:
                baseline = _hundredths(benchmarks[task.id, language].baseline_value)
                columns.append(GridColumn(*titles, entries, baseline))
    return columns


def _hundredths(value: float) -> str:
    return f"{value * 100:z.1f}".replace("-", "−")


def _entries(ranking: tuple[Standing, ...]) -> dict[str, Entry]:
    entries = {}
    for each in ranking:
        best = each.mean == ranking[0].mean and len(ranking) > 1
        tied = not best and each.model in ranking[0].tied_with
        entries[each.model] = Entry(points(each.mean), best, tied)
    return entries
