"""The result of a run, with everything needed to repeat it."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

FORMAT = 1
FINAL = "final"  # the checkpoint that is the model itself


@dataclass(frozen=True)
class Score:
    """How one probe did on the test rows of one task."""

    task: str
    layer: str
    checkpoint: str
    accuracy: float
    loss: float  # mean cross-entropy, in nats
    interval: tuple[float, float]  # 95%, of the accuracy
    coverage: float  # share of test rows whose words the model all knew
    covered_accuracy: float | None  # on those rows
    majority: float  # accuracy of always answering the commonest training label
    dev_accuracy: float
    l2: float | None = None  # the strength that `converged` chose
    epochs: int | None = None  # the epoch that `paper` tested
    unseen_accuracy: float | None = None  # in context: on test sentences that training lacks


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
    lookup: LookupSummary | None = None


@dataclass(frozen=True)
class ModelRecord:
    name: str
    format: str
    fingerprint: str
    layers: dict[str, int]  # the width of each probed layer, from the lowest up
    pooling: str | None = None


@dataclass(frozen=True)
class TaskRecord:
    id: str
    name: str
    suite: str
    checksum: str
    classes: int
    rows: dict[str, int]  # by split
    seen_sentences: float | None = None  # in context: share of test rows with a training sentence


@dataclass(frozen=True)
class Report:
    version: str
    language: str
    language_name: str
    suite: str
    protocol: str
    seed: int
    precision: str
    model: ModelRecord
    checkpoints: tuple[CheckpointRecord, ...]
    tasks: tuple[TaskRecord, ...]
    notices: tuple[Notice, ...]
    scores: tuple[Score, ...]

    def score(self, task: str, layer: str | None = None, checkpoint: str = FINAL) -> Score:
        """A task's score; without a layer, that of the best layer on the development split."""
        matching = [
            score
            for score in self.scores
            if (score.task, score.checkpoint) == (task, checkpoint) and layer in (None, score.layer)
        ]
        if not matching:
            raise KeyError(f"no score for task {task!r}, layer {layer!r}, {checkpoint=}")
        return max(matching, key=lambda score: score.dev_accuracy)

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1, allow_nan=False) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.to_json(), encoding="utf-8")
