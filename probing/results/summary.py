"""A report in a few plain sentences, derived from its numbers."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from probing.results.baselines import strongest_baseline
from probing.results.findings import findings
from probing.results.verdicts import LOW_COVERAGE, Grade, grade, is_held_down_by_coverage
from probing.results.wording import listed as listed
from probing.schema import RunRecord, Score

VERDICTS = {
    Grade.ENCODED_WELL: "Encoded well{among}",
    Grade.ENCODED_IN_PART: "Encoded in part",
    Grade.MOSTLY_EXPLAINED: "Mostly explained by the {baseline} baseline",
    Grade.NOT_CLEARLY_BETTER: "Not clearly better than the {baseline} baseline",
    Grade.WORSE: "Worse than the {baseline} baseline",
}


def summarise(record: RunRecord) -> list[str]:
    best = {record.task(task).name: score for task, score in record.select().items()}
    return [
        *_verdicts(record),
        *_spelling(record, best),
        *_best_layers(record),
        *_final_epoch(record),
        *_coverage(record, best),
        *(finding.gist for finding in findings(record)),
    ]


def _verdicts(record: RunRecord) -> list[str]:
    scores = record.select().values()
    partly_known = any(score.coverage < LOW_COVERAGE for score in scores)
    among = ", in the words that the model knows" if partly_known else ""
    groups = defaultdict(list)
    for score in scores:
        rank, baseline = grade(score, record), strongest_baseline(score, record).name
        verdict = VERDICTS[rank].format(baseline=baseline, among=among)
        groups[rank, verdict].append(record.task(score.task).name)
    return [f"{verdict}: {listed(names)}." for (_, verdict), names in sorted(groups.items())]


def _spelling(record: RunRecord, best: dict[str, Score]) -> list[str]:
    """Where the layer sees letters, the verdict has said it already."""
    spelled = [
        name
        for name, score in best.items()
        if score.layer not in record.model.sees_spelling
        and score.figures.get("spelling") is not None
        and score.spelling >= score.value
    ]
    if not spelled:
        return []
    where = "every task" if len(spelled) == len(best) > 1 else listed(spelled)
    return [f"Spelling alone does at least as well on {where}."]


def _best_layers(record: RunRecord) -> list[str]:
    layers = record.layers
    if len(layers) < 2:
        return []
    tasks_of = defaultdict(list)
    for task in record.tasks:
        if best := record.best_layers.get(task.id):
            tasks_of[best].append(task.name)
    sentences = []
    if flat := tasks_of.pop(tuple(layers), None):
        sentences.append(
            f"No layer clearly differs from the best on {listed(flat)}: the lowest, {layers[0]}, "
            "already does as well."
        )
    if tasks_of:
        parts = (
            f"{listed(names)}: {layer_runs(best, layers)}." for best, names in tasks_of.items()
        )
        sentences.append(
            f"The best layer, and any that a paired test cannot tell from it. {' '.join(parts)}"
        )
    if early := [name for best, names in tasks_of.items() if layers[0] in best for name in names]:
        sentences.append(
            f"The lowest layer, {layers[0]}, already does as well as the best on {listed(early)}."
        )
    return sentences


def layer_runs(chosen: Sequence[str], layers: Sequence[str]) -> str:
    """Such as "hidden.1, hidden.4 to hidden.9"."""
    runs = [list(run) for is_chosen, run in groupby(layers, chosen.__contains__) if is_chosen]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)


def _final_epoch(record: RunRecord) -> list[str]:
    epoch = record.final_epoch
    if epoch is None or epoch == record.checkpoints[-2].name:
        return []
    return [f"The model itself, final, is its checkpoint {epoch} and not the last one."]


def _coverage(record: RunRecord, best: dict[str, Score]) -> list[str]:
    limited = [name for name, score in best.items() if is_held_down_by_coverage(score, record)]
    if not limited:
        return []
    return [f"Coverage is a real limit on {listed(limited)}: unknown words hold the scores down."]
