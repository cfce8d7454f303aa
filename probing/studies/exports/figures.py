"""The figures of a study."""

from probing.exports.figures import Dots, Figure, Heatmap, Lines, Series
from probing.studies.schema import StudyRecord
from probing.studies.views import Profile, heatmap, profiles, transfer_matrix, transferred


def study_figures(study: StudyRecord) -> dict[str, Figure]:
    metrics = {each.task: each.metric.title() for each in study.benchmarks}
    figures: dict[str, Figure] = {"ranking": _ranking(study)} if study.ranking else {}
    if one_language := len(study.language_rankings) == 1:
        figures["heatmap"] = _tasks_by_models(study)
    for task in filter(metrics.__contains__, study.task_names):
        name, grid = study.task_names[task], heatmap(study, task)
        if not one_language:
            figures[f"heatmap-{task}"] = Heatmap(
                f"{name}: models × languages",
                grid.models,
                [each.name for each in grid.languages],
                [[cell.value if cell else None for cell in row] for row in grid.cells],
                f"{name}: {metrics[task].lower()}",
            )
        if any(len(cell.profile) > 1 for row in grid.cells for cell in row if cell):
            panel = _panel(name, profiles(study, task, None))
            figures[f"layers-{task}"] = Lines(
                f"{name}: by layer", [panel], "Relative depth", metrics[task]
            )
    for model, task in transferred(study):
        name, matrix = study.task_names[task], transfer_matrix(study, model, task)
        languages = [each.name for each in matrix.languages]
        caution = "\nEach language has its own vectors" if study.differs_by_language(model) else ""
        figures[f"transfer-{task}-{model}"] = Heatmap(
            f"{name}: transfer in {model}",
            languages,
            languages,
            [[cell.value if cell else None for cell in row] for row in matrix.cells],
            f"{name}: {metrics.get(task, 'score').lower()}{caution}",
            "Trained in",
            "Tested in",
        )
    return figures


def _ranking(study: StudyRecord) -> Dots:
    means = Series(
        "Mean, 95% interval",
        [100 * each.mean for each in study.ranking],
        [(100 * each.interval[0], 100 * each.interval[1]) for each in study.ranking],
    )
    rows = [f"{each.rank}. {each.model}" for each in study.ranking]
    return Dots("Ranking", rows, [means], "Baseline's errors removed (%)", reference=0)


def _tasks_by_models(study: StudyRecord) -> Heatmap:
    cells = [
        [study.cell(model, each.language, each.task) for model in study.ranked_models]
        for each in study.benchmarks
    ]
    return Heatmap(
        "Tasks × models",
        [study.task_names[each.task] for each in study.benchmarks],
        study.ranked_models,
        [[cell.value if cell else None for cell in row] for row in cells],
        " or ".join(sorted({each.metric for each in study.benchmarks})).capitalize(),
    )


def _panel(name: str, by_model: list[Profile]) -> tuple[str, list[Series]]:
    """A model with one layer is a level line."""
    are_shared = all(each.languages == by_model[0].languages for each in by_model)
    caution = "" if are_shared else "\nEach model in its own languages, since they share none"
    return name + caution, [
        Series(each.model, each.values, places=each.depths)
        if len(each.values) > 1
        else Series(each.model, each.values * 2, places=(0, 1))
        for each in by_model
    ]
