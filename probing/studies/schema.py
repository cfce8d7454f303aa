"""The parts of a study. None holds a test row, a word or a label. Light to import."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from probing.schema import Notice

Status: TypeAlias = Literal["done", "failed", "pending"]


@dataclass(frozen=True)
class StudyLanguage:
    code: str
    name: str
    family: str  # empty if we do not know it
    branch: str


@dataclass(frozen=True)
class StudyTask:
    id: str
    name: str


@dataclass(frozen=True)
class Skipped:
    """A task that a language does not have."""

    language: str
    task: str


@dataclass(frozen=True)
class StudyRun:
    """One model in one language. It has a cell for each of its tasks that got a score."""

    model: str
    language: str
    tasks: tuple[str, ...]
    status: Status
    error: str | None = None
    source: str = ""  # what the model's own report calls it
    fingerprint: str = ""
    revision: str | None = None
    precision: str = ""
    layers: tuple[str, ...] = ()  # the probed ones, from the lowest up


@dataclass(frozen=True)
class Benchmark:
    """One task in one language: the test rows on which the models meet."""

    language: str
    task: str
    suite: str
    metric: str
    rows: int
    baseline: str  # the strongest that is the same for every model
    baseline_value: float
    shared: bool  # whether every ranked model has a score, so that it counts in the ranking


@dataclass(frozen=True)
class Cell:
    """One model on one task in one language, at its best layer on the development split."""

    model: str
    language: str
    task: str
    layer: str
    metric: str
    value: float
    interval: tuple[float, float]  # 95%
    coverage: float
    share: float  # of the baseline's errors that the model removes, from -1 to 1
    best: bool  # no model has a higher value
    tied: bool  # it is not the best, but a paired test cannot tell it from the best
    run: int  # its place in `runs`
    profile: tuple[float | None, ...]  # the value at each of the run's layers, to 3 decimals


@dataclass(frozen=True)
class Standing:
    """A model's place in a ranking."""

    model: str
    mean: float  # of its cells' shares
    interval: tuple[float, float]  # 95%
    rank: int  # 1, and 1 more for each model that is clearly better
    tied_with: tuple[str, ...]  # the models that the paired test cannot tell from it


@dataclass(frozen=True)
class Contrast:
    """The paired test of two models' means. `a` has the higher one."""

    a: str
    b: str
    difference: float
    interval: tuple[float, float]  # 95%, for this pair by itself
    p_value: float  # corrected across all pairs


@dataclass(frozen=True)
class Transfer:
    """The probe of one language on the test rows of another whose labels both have."""

    model: str
    task: str
    layer: str
    train_language: str
    test_language: str
    metric: str
    value: float
    interval: tuple[float, float]  # 95%
    majority: float  # of the test language, on the same rows
    rows: int
    classes: int  # that both have; 0 for numbers
    same_model: bool  # if not, the value means something only where the two were aligned


@dataclass(frozen=True)
class StudyRecord:
    """All that a study found. `Study` adds the ways to read it and take it away."""

    version: str
    of_pairs: bool  # its tasks are sets of minimal pairs, and nothing was probed
    models: tuple[str, ...]  # in the order given
    languages: tuple[StudyLanguage, ...]  # related ones side by side
    tasks: tuple[StudyTask, ...]
    runs: tuple[StudyRun, ...] = field(repr=False)
    skipped: tuple[Skipped, ...] = field(repr=False)
    benchmarks: tuple[Benchmark, ...] = field(repr=False)
    cells: tuple[Cell, ...] = field(repr=False)
    ranking: tuple[Standing, ...]  # the highest mean first; empty if no cell is shared
    contrasts: tuple[Contrast, ...] = field(repr=False)
    language_rankings: dict[str, tuple[Standing, ...]] = field(repr=False)
    phenomenon_rankings: dict[str, tuple[Standing, ...]] = field(repr=False)  # of BLiMP
    transfer: tuple[Transfer, ...] = field(repr=False)
    transfer_errors: dict[str, str] = field(repr=False)  # by model
    notices: tuple[Notice, ...] = field(repr=False)
    probing_methods: str = field(repr=False)  # the sentences on how each cell was measured

    @cached_property
    def language_names(self) -> dict[str, str]:
        return {each.code: each.name for each in self.languages}

    @cached_property
    def task_names(self) -> dict[str, str]:
        return {each.id: each.name for each in self.tasks}

    @cached_property
    def ranked_models(self) -> list[str]:
        """All models: those of the ranking in its order, and then any others."""
        return list(dict.fromkeys([*(each.model for each in self.ranking), *self.models]))

    @cached_property
    def _cells(self) -> dict[tuple[str, str, str], Cell]:
        return {(each.model, each.language, each.task): each for each in self.cells}

    @cached_property
    def transfers(self) -> dict[tuple[str, str], list[Transfer]]:
        """By model and task."""
        found: dict[tuple[str, str], list[Transfer]] = {}
        for each in self.transfer:
            found.setdefault((each.model, each.task), []).append(each)
        return found

    def cell(self, model: str, language: str, task: str) -> Cell | None:
        """None if it failed, was skipped or has not run yet."""
        return self._cells.get((model, language, task))

    def differs_by_language(self, model: str) -> bool:
        """Whether it has other weights in each, as a family of vector files has."""
        runs = (run for run in self.runs if run.model == model and run.status == "done")
        return len({run.fingerprint for run in runs}) > 1

    @property
    def failed(self) -> list[StudyRun]:
        return [run for run in self.runs if run.status == "failed"]

    @property
    def has_failures(self) -> bool:
        return bool(self.failed or self.transfer_errors)
