"""The dimensions of any model's layers, on the words of a probing task."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import cast

import numpy as np

from probing.pipeline.extract import extract
from probing.schema import Notice
from probing.sources.base import Source
from probing.units.activations import Activations, ActivationSource, UnitSet
from probing.units.checks import check_task
from probing_data.catalogue import Language, task_kind
from probing_data.corpus import Corpus
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import InSentence, Task, tokens_of, word_of

BATCH_ROWS = 2048
WHOLE = re.compile(".+", re.DOTALL)
BETWEEN_SPACES = re.compile(r"(?<![^ ])[^ ]*")  # as `split(" ")` cuts


class LayersOnTask(ActivationSource):
    """Uses all three splits, since nothing is fitted. Each layer reads only the words it knows."""

    def __init__(
        self,
        source: Source,
        layers: Sequence[str],
        language: Language,
        task: Task,
        progress: Progress,
    ) -> None:
        name = task_kind(task.id).name
        check_task(task)
        rows = [
            row for split in task.splits for row in zip(split.columns[0], split.labels, strict=True)
        ]
        numbers = {target: n for n, target in enumerate(dict.fromkeys(row[0] for row in rows))}
        extraction, identity = extract(source, list(numbers), layers, progress)
        self.extraction = extraction
        known = [row for row in rows if extraction.found[numbers[row[0]]]]
        targets = [
            cast(InSentence, t) if task.in_context else InSentence(word_of(t), 0) for t, _ in known
        ]
        self.vector_rows = np.array([numbers[target] for target, _ in known])
        self.known_at = {each: extraction.found_at(each)[self.vector_rows] for each in layers}
        self.places = np.array([target.position for target in targets])
        texts = [_spaced(t.sentence) if task.in_context else t.sentence for t in targets]
        self.text = Corpus(name, texts, [label for _, label in known])
        self.token = BETWEEN_SPACES if task.in_context else WHOLE
        self.sets = [UnitSet(each, each, extraction.vectors[each].shape[1]) for each in layers]
        self.fingerprint = identity.fingerprint
        self.record = {
            "language": language.code,
            "language_name": language.name,
            "suite": task.suite,
            "task": {"id": task.id, "name": name, "checksum": task.checksum, "rows": len(rows)},
            "how_read": list(task.how_read),
            "coverage": len(known) / len(rows),
            "pooling": extraction.pooling,
        }
        self.notices = extraction.notices
        if len(known) < len(rows):
            text = (
                f"The model knows the words of {len(known):,} of the task's {len(rows):,} rows. "
                "The others are left out."
            )
            self.notices += (Notice("coverage", text),)
        for layer, flags in self.known_at.items():
            if not flags.any():
                raise InputError(
                    f"The layer {layer} of {source.name} knows none of the words of the task "
                    f"{task.id}. Choose other layers, or a task in the model's language."
                )
            if not flags.all():
                text = (
                    f"The layer {layer} knows the words of only {flags.sum():,} of the task's "
                    f"{len(rows):,} rows, so its units are read on those."
                )
                self.notices += (Notice("layer-coverage", text),)

    def labels_read_by(self, units: UnitSet) -> Iterable[str]:
        return compress(self.text.labels, self.known_at[units.name])

    def activations(self, progress: Progress) -> Iterator[Activations]:
        for number, units in enumerate(self.sets):
            progress(f"Reading the units: {units.name}", number / len(self.sets))
            vectors = self.extraction.vectors[units.name]
            known = np.flatnonzero(self.known_at[units.name])
            for start in range(0, len(known), BATCH_ROWS):
                rows = known[start : start + BATCH_ROWS]
                values = vectors[self.vector_rows[rows]]
                yield Activations(units.name, values, rows, self.places[rows])


def _spaced(sentence: str) -> str:
    """Drop the marks of spacing, and put one plain space between any two tokens."""
    return " ".join(token.replace(" ", "\u00a0") for token in tokens_of(sentence))
