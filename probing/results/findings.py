"""What each analysis asks, which way is good, and what it found in one run.

"Clearly" is said only where the interval of a difference excludes zero, as in the verdicts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from probing.results.verdicts import lead_over
from probing.results.wording import Finding, listed, number
from probing.schema import RunRecord, Score


class Observation(NamedTuple):
    claim: str  # with {} for the tasks of which it holds
    task: str
    evidence: str


Observations: TypeAlias = Iterator[Observation]


def _standing(other: float, score: Score, record: RunRecord, *claims: str) -> str:
    """One of three `claims`: the score is clearly above `other`, not clearly apart, or below."""
    least, most = lead_over(other, score, record)
    return claims[0 if least > 0 else 2 if most < 0 else 1]


def _random_weights(score: Score, record: RunRecord) -> Observations:
    if (untrained := score.figures.get("random_weights")) is not None:
        claims = (
            "the trained model is clearly ahead of the untrained one on {}",
            "the trained model is not clearly apart from the untrained one on {}",
            "the trained model is clearly behind the untrained one on {}",
        )
        evidence = f"{number(score.value)} against {number(untrained)}"
        yield Observation(_standing(untrained, score, record, *claims), score.task, evidence)


def _mdl(score: Score, record: RunRecord) -> Observations:
    if not score.mdl:
        return
    length, compression = f"{number(score.mdl.kbits)} kbit", score.mdl.entropy_compression
    if compression is None:  # an early report, which does not say what frequencies alone give
        yield Observation("the labels' code was measured on {}", score.task, length)
    else:
        shorter = "shorter" if round(compression, 3) > 1 else "no shorter"
        claim = f"the vectors make the labels' code {shorter} on {{}}"
        yield Observation(claim, score.task, f"{length}, compression {number(compression)}")


def _control(score: Score, record: RunRecord) -> Observations:
    if (control := score.figures.get("control_value")) is not None:
        claims = (
            "the probe learns real labels clearly better than random ones on {}",
            "it is not clear that the probe learns real labels better than random ones on {}, "
            "so memorising words is not ruled out there",
            "the probe learns real labels clearly worse than random ones on {}, so "
            "memorising words is not ruled out there",
        )
        selectivity = number(score.value - control)
        evidence = f"{number(score.value)} against {number(control)}, selectivity {selectivity}"
        yield Observation(_standing(control, score, record, *claims), score.task, evidence)


def _pair_features(score: Score, record: RunRecord) -> Observations:
    if (widened := score.figures.get("pair_value")) is not None:
        claims = ("they clearly hurt on {}", "they make no clear difference on {}")
        claim = _standing(widened, score, record, *claims, "they clearly help on {}")
        yield Observation(claim, score.task, f"from {number(score.value)} to {number(widened)}")


def _erasure(score: Score, record: RunRecord) -> Observations:
    """What erasing the other tasks does to this one."""
    for cell in record.erasure:
        if cell.task != score.task or cell.erased == score.task:
            continue
        if verb := _standing(cell.accuracy, score, record, "lowers", "", "raises"):
            erased = record.task(cell.erased).name.replace("{}", "{ }")
            evidence = f"from {number(score.value)} to {number(cell.accuracy)}"
            yield Observation(f"erasing {erased} clearly {verb} {{}}", score.task, evidence)


class Analysis(NamedTuple):
    title: str
    observe: Callable[[Score, RunRecord], Observations]
    asks: str
    good: str


ANALYSES = {
    "random-weights": Analysis(
        "Random weights",
        _random_weights,
        "Did training put this into the model? The same layer is probed in an untrained model of "
        "the same architecture.",
        "The further the trained model is ahead, the better. The untrained one is a single draw.",
    ),
    "mdl": Analysis(
        "Description length",
        _mdl,
        "How easily are the labels learned from the vectors? The probe sees more and more rows, "
        "and pays in bits for how badly it predicts the next ones.",
        "Fewer bits are better, and so is a higher compression. At 1 or less, the vectors tell no "
        "more than how common each label is. These figures have no interval and no test.",
    ),
    "control": Analysis(
        "Control task",
        _control,
        "Is the probe just memorising words? It is trained again with a random label for each "
        "word. Selectivity is the real score minus that one.",
        "Higher selectivity is better. Near 0 or below, the probe does as well on labels that mean "
        "nothing.",
    ),
    "pair-features": Analysis(
        "Pair features",
        _pair_features,
        "Is the score held down because a linear probe cannot compare two words? It is trained "
        "again with their difference and their product too.",
        "Higher is better. A gain shows information that the plain probe could not reach.",
    ),
    "erasure": Analysis(
        "Erasure",
        _erasure,
        "Do two tasks rely on the same directions of the vectors? What tells one task's labels "
        "apart is removed, and every task is probed again.",
        "Neither way is better. The erased task should fall to about its majority baseline. If "
        "another falls too, the two overlap, in the model or in the data. The tests are not "
        "corrected for the number of pairs.",
    ),
}


def findings(record: RunRecord) -> list[Finding]:
    """Of each analysis that was asked for and applied, with each task at its best layer."""
    best, found = record.select(), []
    for name, (title, observe, asks, good) in ANALYSES.items():
        if name not in record.analyses:
            continue
        claims = defaultdict(list)
        for score in best.values():
            where = f", at {score.layer}" if len(record.layers) > 1 else ""
            for claim, task, evidence in observe(score, record):
                claims[claim].append((record.task(task).name, evidence + where))
        brief = [c.replace("{}", listed(task for task, _ in of)) for c, of in claims.items()]
        full = [c.replace("{}", listed(f"{t} ({e})" for t, e in of)) for c, of in claims.items()]
        if name == "erasure" and record.erasure:
            brief, full = _erasure_in_all(brief, full, record)
        if full:
            shows = tuple(f"{each[0].upper()}{each[1:]}." for each in full)
            found.append(Finding(name, title, asks, good, shows, f"{title}: {'; '.join(brief)}."))
    return found


def _erasure_in_all(
    brief: list[str], full: list[str], record: RunRecord
) -> tuple[list[str], list[str]]:
    """Most pairs of tasks show nothing, and many that do would flood the summary."""
    best = record.select()
    after = {cell.task: cell.accuracy for cell in record.erasure if cell.erased == cell.task}
    itself = listed(
        f"from {number(score.value)} to {number(after[task])} on {record.task(task).name} "
        f"(majority {number(score.majority)})"
        for task, score in best.items()
    )
    if len(best) == 1:
        brief = full = ["there is no other task that it could change"]
    elif not full:
        brief = full = ["no task shows a clear change when another is erased"]
    elif len(brief) > 2:
        brief = ["some tasks clearly change when another is erased"]
    return brief, [f"erasing a task takes its own score {itself}", *full]
