"""The parts of a report on minimal pairs. Light to import."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from probing.schema import FINAL, Objective, RunRecord

OUTPUT = "output"  # the layer of every score
CHANCE = 0.5
PROTOCOLS = {"decoder": "log-probability", "masked": "pseudo-log-likelihood"}

Property: TypeAlias = Literal["distance", "nouns_between", "phenomenon"]


@dataclass(frozen=True)
class Part:
    """The model's accuracy on those pairs of a set that have one property in common."""

    task: str
    by: Property
    label: str  # such as "4–6"
    pairs: int
    value: float
    interval: tuple[float, float]  # 95%


@dataclass(frozen=True)
class Average:
    """The mean accuracy of several sets, each of which counts the same."""

    name: str  # "all", or one of BLiMP's phenomena
    checkpoint: str
    sets: int
    value: float
    interval: tuple[float, float]  # 95%


@dataclass(frozen=True)
class Failure:
    good: str
    bad: str
    log_probability_good: float
    log_probability_bad: float

    @property
    def lead(self) -> float:
        """Of the bad sentence."""
        return self.log_probability_bad - self.log_probability_good


@dataclass(frozen=True, kw_only=True)
class PairsRecord(RunRecord):
    """A task is a set of pairs, and its test rows are the pairs.

    A score's value is over the covered pairs: those that the model could score. Its figures are
    their number as `pairs`, the `ties` among them, and `chance`.
    """

    objective: Objective
    averages: tuple[Average, ...] = ()  # if there are several sets
    parts: tuple[Part, ...] = ()  # by distance and by nouns in between
    skipped: dict[str, dict[str, int]] = field(default_factory=dict)  # by task, then by reason
    credits: tuple[str, ...] = ()
    # These two quote the user's text.
    phenomena: tuple[Part, ...] = ()
    failures: dict[str, tuple[Failure, ...]] = field(
        default_factory=dict, repr=False, compare=False
    )

    def average(self, checkpoint: str = FINAL, name: str = "all") -> Average | None:
        found = (
            each for each in self.averages if (each.name, each.checkpoint) == (name, checkpoint)
        )
        return next(found, None)
