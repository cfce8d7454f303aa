"""The parts of a report. Light to import."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from probing_data.suites import SUITES
from probing_data.task import InputType, LabelType

FORMAT = 2
FINAL = "final"  # the checkpoint that is the model itself
_VALUE = re.compile("value(?<!p_value)")  # a p-value is one in any metric

Objective: TypeAlias = Literal["decoder", "masked"]  # what a language model predicts
# What a model's fingerprint is a hash of. Only the last depends on the tasks.
Fingerprinted: TypeAlias = Literal["weights", "files", "table", "used-vectors"]

# What a score is held against, and its name in a sentence. Of equal ones, the first is named.
BASELINE_NAMES = {
    "majority": "majority",
    "vocabulary": "vocabulary",
    "word_lookup": "word-lookup",
    "random_vectors": "random-vectors",
    "spelling": "spelling",
    "bag_of_words": "bag-of-words",
    "length": "length",
    "position": "word-and-position",
    "random_weights": "random-weights",
    "control_value": "control-task",
}


class Measured:
    """A record of values in some `metric`, whose name may stand for `value` in any attribute.

    So a score on classes has an `accuracy` and a `dev_accuracy`. Any `figures` are attributes too.
    """

    metric: str

    def __getattr__(self, name: str) -> Any:
        stored = vars(self)  # empty while the record is being copied
        known = {**stored, **stored.get("figures", {})}
        if (generic := name.replace(stored.get("metric", "value"), "value")) in known:
            return known[generic]
        raise AttributeError(f"This {type(self).__name__} has no '{name}'.")

    def flat(self) -> dict[str, Any]:
        """The fields and figures side by side, as JSON and CSV name them."""
        flat = {}
        for name, each in {**vars(self), **vars(self).get("figures", {})}.items():
            if name == "value":
                flat[name] = each
            if name != "figures":
                flat[_VALUE.sub(self.metric, name)] = each
        return flat


def metric_name(records: Iterable[Measured]) -> str:
    """What a table or a chart calls the values of all these."""
    used = {each.metric for each in records}
    return used.pop() if len(used) == 1 else "score"


def generic_names(flat: dict[str, Any]) -> dict[str, Any]:
    """Undoes the naming of `Measured.flat`."""
    return {name.replace(flat["metric"], "value"): each for name, each in flat.items()}


@dataclass(frozen=True)
class DescriptionLength:
    """The cost of sending the training labels by the online code."""

    kbits: float
    compression: float  # the uniform code's length over this one's
    curve: tuple[tuple[int, float], ...]  # rows trained on, and bits a label in the next block
    entropy_compression: float | None = None  # the labels' own entropy over this code's length


@dataclass(frozen=True)
class Score(Measured):
    """How one probe did on the test rows of one task."""

    task: str
    layer: str
    checkpoint: str
    metric: str
    value: float
    interval: tuple[float, float]  # 95%
    dev_value: float
    coverage: float  # share of test rows whose words the layer all knew
    outcomes: str = field(repr=False)  # of each test row, as the metric packs them
    figures: dict[str, int | float | None]  # baselines, and what the metric and analyses add
    mdl: DescriptionLength | None = None

    def with_figures(self, **figures: float) -> "Score":
        return replace(self, figures=self.figures | figures)


@dataclass(frozen=True)
class Notice:
    """Something that a reader must know before trusting the scores."""

    kind: str
    text: str
    examples: tuple[str, ...] = ()  # apart from the text, because they may be private words


@dataclass(frozen=True)
class LookupSummary:
    """How the tasks' distinct words were found in static vectors."""

    matched: dict[str, int]  # by step of the lookup
    unknown: int
    unknown_examples: tuple[str, ...]


@dataclass(frozen=True)
class CheckpointRecord:
    name: str
    fingerprint: str
    covered: dict[str, str] = field(repr=False)  # by task: the covered test rows, packed
    lookup: LookupSummary | None = None
    # In place of `covered`, for the layers that know fewer words than the model as a whole.
    covered_by_layer: dict[str, dict[str, str]] = field(default_factory=dict, repr=False)
    revision: str | None = None  # the Hub's commit
    vectors_checksum: str | None = None  # of the static vectors that the tasks used

    def covered_at(self, layer: str) -> dict[str, str]:
        return self.covered_by_layer.get(layer, self.covered)

    def has_weights_of(self, other: "CheckpointRecord") -> bool:
        """Static vectors go by their numbers, which two files may hold in different formats."""
        if self.vectors_checksum:
            return self.vectors_checksum == other.vectors_checksum
        return self.fingerprint == other.fingerprint


@dataclass(frozen=True)
class ModelRecord:
    name: str
    format: str
    fingerprint: str
    layers: dict[str, int]  # the width of each probed layer, from the lowest up
    pooling: str | None = None
    sees_spelling: tuple[str, ...] = ()  # the layers that are given a word's letters or pieces
    fingerprint_of: Fingerprinted | None = None  # earlier reports do not say
    revision: str | None = None  # the Hub's commit
    chat_template: bool = False  # whether each sentence was a user's turn in it


@dataclass(frozen=True)
class TaskRecord:
    id: str
    name: str
    suite: str
    checksum: str
    input_type: InputType
    label_type: LabelType
    classes: int
    rows: dict[str, int]  # by split
    new_words: float  # share of test rows none of whose words occurs in training
    seen_sentences: float | None = None  # in context: share of test rows with a training sentence
    sentences: tuple[int, ...] | None = field(
        default=None, repr=False
    )  # or groups, of each test row
    # Of a suite's task only, since a report does not quote its owner's rows.
    labels: tuple[str, ...] = ()
    example: tuple[str, str] | None = None  # a training row's text and label

    @property
    def is_private(self) -> bool:
        return self.suite not in SUITES


@dataclass(frozen=True)
class Erasure:
    """The accuracy on `task`, at its best layer, once the concept of another one is removed."""

    erased: str
    task: str
    accuracy: float


@dataclass(frozen=True)
class ClassScore:
    label: str
    rows: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Mistake:
    text: str
    label: str
    answer: str
    confidence: float | None  # none for numbers


@dataclass(frozen=True)
class Details:
    """A closer look at a task's best layer. It quotes the task's words and labels."""

    layer: str
    labels: tuple[str, ...]
    confusion: tuple[tuple[int, int, int], ...]  # label, answer and rows, where there are any
    classes: tuple[ClassScore, ...]
    errors: tuple[Mistake, ...]
    map: tuple[tuple[float, float, int, str], ...]  # x, y, label and word
    example: tuple[str, str] | None = None  # a training row's text and label


@dataclass(frozen=True)
class RunRecord:
    """All that a run found. `Report` adds the ways to read it and take it away."""

    version: str
    language: str
    language_name: str
    suite: str
    protocol: str
    seed: int
    precision: str
    model: ModelRecord
    checkpoints: tuple[CheckpointRecord, ...]  # in the order of training, and then the model
    tasks: tuple[TaskRecord, ...]
    notices: tuple[Notice, ...]
    scores: tuple[Score, ...]
    command: str = ""  # repeats the run, in a folder that holds the files that it names
    analyses: tuple[str, ...] = ()
    erasure: tuple[Erasure, ...] = ()
    how_read: tuple[str, ...] = ()  # a line for each own table, which quotes its columns and labels
    # By task: the layers that a paired test does not find worse than the best, from the lowest up.
    best_layers: dict[str, tuple[str, ...]] = field(default_factory=dict)
    details: dict[str, Details] = field(default_factory=dict, repr=False, compare=False)
    name: str = ""  # what its owner calls the run

    @property
    def title(self) -> str:
        return self.name or self.model.name

    @cached_property
    def layers(self) -> list[str]:
        """Those with scores, from the lowest up. A database may reorder `model.layers`."""
        return list(dict.fromkeys(score.layer for score in self.scores))

    @cached_property
    def metric(self) -> str:
        return metric_name(self.scores)

    @property
    def final_epoch(self) -> str | None:
        """The checkpoint that has the model's own weights, which need not be the last."""
        *earlier, final = self.checkpoints
        same = [each.name for each in earlier if each.has_weights_of(final)]
        return same[-1] if same else None

    def task(self, task: str) -> TaskRecord:
        return {each.id: each for each in self.tasks}[task]

    def select(self, layer: str | None = None, checkpoint: str = FINAL) -> dict[str, Score]:
        """A score for each task; without a layer, that of its best on the development split."""
        chosen: dict[str, Score] = {}
        for score in self.scores:
            matches = score.checkpoint == checkpoint and layer in (None, score.layer)
            if matches and score.dev_value > chosen.setdefault(score.task, score).dev_value:
                chosen[score.task] = score
        return {task.id: chosen[task.id] for task in self.tasks if task.id in chosen}

    def score(self, task: str, layer: str | None = None, checkpoint: str = FINAL) -> Score:
        if score := self.select(layer, checkpoint).get(task):
            return score
        raise KeyError(f"no score for task {task!r}, layer {layer!r}, {checkpoint=}")
