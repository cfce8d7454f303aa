"""A study's tables for the terminal, Markdown and a notebook."""

from probing.exports.table import MISSING, TextTable, number
from probing.results.wording import counted
from probing.studies.schema import Benchmark, Cell, StudyRecord
from probing.studies.views import transfer_matrix, transferred
from probing.studies.wording import SHARE, points, some_of


def ranking_table(study: StudyRecord) -> TextTable:
    rows = [
        [
            str(each.rank),
            each.model,
            some_of(each.tied_with) if each.tied_with else MISSING,
            f"{points(each.mean)}%",
            " to ".join(f"{points(end)}%" for end in each.interval),
        ]
        for each in study.ranking
    ]
    shared = counted(sum(each.shared for each in study.benchmarks), "shared cell")
    return TextTable(
        f"Models ranked by {SHARE}, averaged over {shared}.",
        ["Rank", "Model", "Tied with", "Mean", "95% interval"],
        rows,
        3,
        {
            "Rank": "is 1, and 1 more for each model that a paired test finds better",
            "95% interval": "covers the sampling of test rows, not training or the choice of tasks",
        },
    )


def further_tables(study: StudyRecord) -> list[TextTable]:
    scores = [score_table(study)] if study.ranking else []
    return [*scores, *(transfer_table(study, *each) for each in transferred(study))]


def score_table(study: StudyRecord) -> TextTable:
    def scores(benchmark: Benchmark) -> list[str]:
        cells = [study.cell(it, benchmark.language, benchmark.task) for it in study.ranked_models]
        has_rivals = sum(map(bool, cells)) > 1

        def marked(cell: Cell) -> str:
            mark = "*" if cell.best else "†" if cell.tied else ""
            return (mark if has_rivals else "") + number(cell.value)

        return [marked(cell) if cell else MISSING for cell in cells]

    rows = [
        [
            *(study.language_names[each.language], study.task_names[each.task]),
            number(each.baseline_value),
            *scores(each),
        ]
        for each in study.benchmarks
    ]
    marks = " * is the best, and a paired test cannot tell † from it."
    caption = f"Each cell's test score.{marks if len(study.models) > 1 else ''}"
    return TextTable(caption, ["Language", "Task", "Baseline", *study.ranked_models], rows, 2)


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
    if study.differs_by_language(model):
        caption += " Each language has its own vectors, which may not be aligned."
    return TextTable(caption, ["Trained in", *codes], rows, 1)
