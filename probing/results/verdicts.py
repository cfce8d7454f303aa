"""What one score shows, once it is held against its strongest baseline."""

from enum import IntEnum

from probing.metrics import metrics
from probing.metrics.statistics import Interval, difference_interval
from probing.results.baselines import strongest_baseline
from probing.schema import RunRecord, Score

WELL = 0.75  # the share of the baseline's errors that must be gone
MOSTLY = 0.75  # the share of the gain over the majority that a baseline has too
FEWEST_ROWS = 30
LOW_COVERAGE = 0.9
COVERAGE_GAP = 0.05


class Grade(IntEnum):
    ENCODED_WELL = 0
    ENCODED_IN_PART = 1
    MOSTLY_EXPLAINED = 2
    NOT_CLEARLY_BETTER = 3
    WORSE = 4


def lead_over(baseline: float, score: Score, record: RunRecord) -> Interval:
    """The score minus the baseline, which was measured on as few rows and is as uncertain."""
    rows = record.task(score.task).rows["test"]
    around = metrics()[score.metric].interval_around(baseline, rows)
    return difference_interval(score.value, score.interval, baseline, around)


def grade(score: Score, record: RunRecord) -> Grade:
    strongest = strongest_baseline(score, record).value
    least, most = lead_over(strongest, score, record)
    if most < 0:
        return Grade.WORSE
    if least <= 0:
        return Grade.NOT_CLEARLY_BETTER
    if strongest - score.majority >= MOSTLY * (score.value - score.majority):
        return Grade.MOSTLY_EXPLAINED
    floor = max(strongest, score.figures.get("covered_majority") or 0)
    on_known = score.figures.get("covered_value") or 0
    if _enough_known_rows(score, record) and floor < 1 and on_known >= floor + WELL * (1 - floor):
        return Grade.ENCODED_WELL
    return Grade.ENCODED_IN_PART


def is_held_down_by_coverage(score: Score, record: RunRecord) -> bool:
    """Not where unknown words get vectors from subwords: those rows may just be harder."""
    if score.coverage >= LOW_COVERAGE or any(each.kind == "subwords" for each in record.notices):
        return False
    on_known = score.figures.get("covered_value")
    if on_known is None:
        return True
    # Known rows may also score higher merely because more of them have the commonest label.
    to_beat = max(score.value, score.figures.get("covered_majority") or 0)
    return _enough_known_rows(score, record) and on_known >= to_beat + COVERAGE_GAP


def _enough_known_rows(score: Score, record: RunRecord) -> bool:
    return score.coverage * record.task(score.task).rows["test"] >= FEWEST_ROWS
