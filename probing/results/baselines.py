"""The baselines that a score is held against. Light to import."""

from typing import NamedTuple

from probing.schema import BASELINE_NAMES, RunRecord, Score
from probing_data.task import LabelType


class Baseline(NamedTuple):
    name: str  # as a sentence calls it
    value: float


def baselines_of(score: Score, record: RunRecord) -> dict[str, Baseline]:
    """Those that count. Spelling cannot explain the score of a layer that never sees it."""
    is_class = record.task(score.task).label_type == LabelType.CLASS
    return {
        figure: Baseline(name, value)
        for figure, name in (
            BASELINE_NAMES | ({} if is_class else {"majority": "constant"})
        ).items()
        if (value := score.figures.get(figure)) is not None
        and (figure != "spelling" or score.layer in record.model.sees_spelling)
    }


def strongest_baseline(score: Score, record: RunRecord) -> Baseline:
    return max(baselines_of(score, record).values(), key=lambda baseline: baseline.value)
