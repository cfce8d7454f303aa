"""The cells of a study, from its runs and the contests between them."""

from collections.abc import Sequence

from probing.schema import FINAL
from probing.studies.run_result import RunResult
from probing.studies.schema import (
    Benchmark,
    Cell,
)
from probing.studies.statistics.ranking import tied_with_best
from probing.studies.statistics.shares import Contest


def benchmark_of(contest: Contest, shared: bool) -> Benchmark:
    task, baseline = contest.task, contest.baseline
    about = contest.language, task.id, task.suite, contest.metric, task.rows["test"]
    return Benchmark(*about, baseline.name, baseline.value, shared)


def cells_of(results: Sequence[RunResult], contests: Sequence[Contest]) -> tuple[Cell, ...]:
    standings = {}
    for contest in contests:
        tied, best = tied_with_best(contest), (contest.values == contest.values.max()).tolist()
        for model, share, is_best in zip(contest.models, contest.shares, best, strict=True):
            place = model, contest.language, contest.task.id
            standings[place] = float(share), is_best, model in tied and not is_best
    cells = []
    for number, result in enumerate(results):
        if not (report := result.report):
            continue
        final = (each for each in report.scores if each.checkpoint == FINAL)
        values = {(each.task, each.layer): round(each.value, 3) for each in final}
        for task, score in report.select().items():
            place = result.model, report.language, task
            share, is_best, is_tied = standings[place]
            cell = Cell(
                *place,
                layer=score.layer,
                metric=score.metric,
                value=score.value,
                interval=score.interval,
                coverage=score.coverage,
                share=share,
                best=is_best,
                tied=is_tied,
                run=number,
                profile=tuple(values.get((task, layer)) for layer in report.layers),
            )
            cells.append(cell)
    return tuple(cells)
