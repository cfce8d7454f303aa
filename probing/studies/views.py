"""A study's numbers as a chart needs them."""

from dataclasses import dataclass

import numpy as np

from probing.studies.schema import Cell, StudyLanguage, StudyRecord, Transfer


@dataclass(frozen=True)
class Heatmap:
    models: list[str]  # in the order of the ranking
    languages: list[StudyLanguage]  # that have the task, related ones side by side
    cells: list[list[Cell | None]]  # a row for each model


@dataclass(frozen=True)
class Profile:
    model: str
    depths: list[float]  # from 0 for the lowest probed layer to 1 for the highest
    values: list[float]  # a single one for a model with one layer, which has no depth
    languages: list[str]  # over which the values are averaged


@dataclass(frozen=True)
class TransferMatrix:
    languages: list[StudyLanguage]
    cells: list[list[Transfer | None]]  # a row for each training language


def heatmap(study: StudyRecord, task: str) -> Heatmap:
    planned = {run.language for run in study.runs if task in run.tasks}
    languages = [each for each in study.languages if each.code in planned]
    models = study.ranked_models
    cells = [[study.cell(model, each.code, task) for each in languages] for model in models]
    return Heatmap(models, languages, cells)


def profiles(study: StudyRecord, task: str, language: str | None) -> list[Profile]:
    rows = [
        [cell for cell in row if cell and language in (None, cell.language)]
        for row in heatmap(study, task).cells
    ]
    rows = [row for row in rows if row]
    in_all = [{cell.language for cell in row} for row in rows]
    shared = set.intersection(*in_all) if rows else set()
    return [_mean_profile([cell for cell in row if cell.language in shared] or row) for row in rows]


def _mean_profile(cells: list[Cell]) -> Profile:
    """A model that is another one in each language may have other layers in each."""
    depths = np.linspace(0, 1, max(len(cell.profile) for cell in cells))
    curves = []
    for cell in cells:
        values = np.array(cell.profile, float)
        known = ~np.isnan(values)
        curves.append(np.interp(depths, np.linspace(0, 1, len(values))[known], values[known]))
    languages = [cell.language for cell in cells]
    return Profile(cells[0].model, depths.tolist(), np.mean(curves, axis=0).tolist(), languages)


def transferred(study: StudyRecord) -> list[tuple[str, str]]:
    """Each model and task that has a score in another language than its probe's."""
    across = (each for each in study.transfer if each.train_language != each.test_language)
    return list(dict.fromkeys((each.model, each.task) for each in across))


def transfer_matrix(study: StudyRecord, model: str, task: str) -> TransferMatrix:
    found = {
        (each.train_language, each.test_language): each
        for each in study.transfers.get((model, task), ())
    }
    used = {code for pair in found for code in pair}
    languages = [each for each in study.languages if each.code in used]
    cells = [[found.get((train.code, test.code)) for test in languages] for train in languages]
    return TransferMatrix(languages, cells)
