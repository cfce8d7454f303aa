"""The figures of a report."""

from collections.abc import Mapping, Sequence

from probing.exports.figures import Dots, Figure, Lines, Series
from probing.results.baselines import strongest_baseline
from probing.schema import FINAL, RunRecord, Score


def score_series(name: str, scores: Sequence[Score | None]) -> Series:
    values = [each.value if each else None for each in scores]
    return Series(name, values, [each.interval if each else None for each in scores])


def report_figures(report: RunRecord) -> dict[str, Figure]:
    """What the run varied comes first."""
    best = report.select()
    scores = {(each.task, each.layer, each.checkpoint): each for each in report.scores}
    checkpoints = [each.name for each in report.checkpoints]
    axis = report.metric.title()

    def probe_and_baseline(chosen: Sequence[Score | None]) -> list[Series]:
        # An earlier checkpoint is held against the same baselines as the model.
        final = [scores.get((each.task, each.layer, FINAL)) if each else None for each in chosen]
        baseline = [strongest_baseline(each, report).value if each else None for each in final]
        return [
            score_series("Probe, 95% interval", chosen),
            Series("Strongest baseline", baseline, baseline=True),
        ]

    def panels(chosen: Mapping[str, Sequence[Score | None]]) -> list[tuple[str, list[Series]]]:
        return [(report.task(task).name, probe_and_baseline(each)) for task, each in chosen.items()]

    figures: dict[str, Figure] = {}
    if not best:
        return figures
    several_layers = len(report.layers) > 1
    at_best = f"{axis} at the best layer" if several_layers else axis
    if len(checkpoints) > 1:
        by_checkpoint = {
            task: [scores.get((task, score.layer, name)) for name in checkpoints]
            for task, score in best.items()
        }
        figures["checkpoints"] = Lines(
            "By checkpoint", panels(by_checkpoint), "Checkpoint", at_best, checkpoints
        )
    if several_layers:
        by_layer = {
            task: [scores.get((task, layer, FINAL)) for layer in report.layers] for task in best
        }
        figures["layers"] = Lines("By layer", panels(by_layer), "Layer", axis, report.layers)
    names = [report.task(task).name for task in best]
    figures["tasks"] = Dots("By task", names, probe_and_baseline(list(best.values())), at_best)
    return figures
