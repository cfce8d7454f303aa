"""How a job's process can end."""

from dataclasses import dataclass
from typing import TypeAlias

from linspector_web.jobs.job import Json


@dataclass(frozen=True)
class Finished:
    result: Json
    details: list[Json]
    title: str | None


@dataclass(frozen=True)
class Refused:
    """A failure that would happen again."""

    message: str
    question: Json | None = None  # the fields of a `ColumnQuestion`
    is_curable: bool = True  # by another choice; a file that is cut short is not


class Died:
    """The process was killed from outside, or crashed."""


class Stopped:
    """The watcher asked for it."""


class TooSlow:
    """For its queue, by its own estimate."""


@dataclass(frozen=True)
class CrowdedOut:
    """It would fit into the memory alone, but not beside these other jobs."""

    others: frozenset[str]


Outcome: TypeAlias = Finished | Refused | Died | Stopped | TooSlow | CrowdedOut
