"""The baselines that depend on a task and a layer's width, and on nothing else of the model."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from probing.arrays import Floats
from probing.baselines.counting import word_lookup
from probing.baselines.precomputed import RANDOM_WIDTH, precomputed
from probing.metrics import metric_of
from probing.probes.examples import EncodedTask, encode_words
from probing.probes.linear import features_of
from probing.probes.memory import FLOAT, fit_bytes, room_for
from probing.probes.trainer import Trainer
from probing_data.task import InputType, Target, word_of


class TaskBaselines:
    """Each is computed once, and only if it does not ship with the package."""

    def __init__(self, task: EncodedTask, *, afresh: bool = False) -> None:
        self.task, self.metric = task, metric_of(task)
        shipped = self.metric.name == "accuracy" and not afresh
        self.known = precomputed(task.task.checksum) if shipped else {}
        self.words_recur = not task.new_words.all()

    def missing(self, widths: Iterable[int]) -> list[str]:
        """The names that `compute` must be given before `at` can answer for the `widths`."""
        needed = (name for width in widths for name in self._names(width).values())
        return [name for name in dict.fromkeys(needed) if name not in self.known]

    def compute(self, name: str) -> float:
        self.known[name] = self.metric.of(self._outputs(name), self.task.test.labels)
        return self.known[name]

    def at(self, width: int) -> dict[str, float]:
        return {baseline: self.known[name] for baseline, name in self._names(width).items()}

    def bytes_at(self, width: int) -> int:
        """The memory that random vectors as wide as a layer need, if they must be fitted."""
        return self._noise_bytes(width) if f"random_{width}" in self.missing([width]) else 0

    def _noise_bytes(self, width: int) -> int:
        words, task = self._over_words
        return FLOAT * len(words) * width + fit_bytes(task, width)

    def _names(self, width: int) -> dict[str, str]:
        """Each baseline that fits the task, and the name under which its value is kept."""
        task = self.task.task
        if task.input_type == InputType.VECTOR:  # there is no text to look at
            return {}
        names = {"spelling": "spelling", "random_vectors": f"random_{RANDOM_WIDTH}"}
        if task.input_type == InputType.SENTENCE:
            names = {"bag_of_words": "bag_of_words", "length": "length"}
        elif task.in_context and (task.input_type.spans == 2 or not self.task.has_classes):
            names["position"] = "position"  # which much of syntax goes with
        if self.words_recur:  # the wider the noise, the more words a probe can memorise
            names |= {"word_lookup": "word_lookup", "random_vectors": f"random_{width}"}
        return names

    @cached_property
    def _over_words(self) -> tuple[list[Target], EncodedTask]:
        return encode_words(self.task.task)

    def _outputs(self, name: str) -> Floats:
        words, task = self._over_words
        if name == "word_lookup":
            return word_lookup(task)
        if name.startswith("random_"):
            width = int(name.removeprefix("random_"))
            with room_for(self._noise_bytes(width), task, f"vectors of {width:,} dimensions"):
                noise = np.random.default_rng(0).standard_normal((len(words), width), np.float32)
                probe = Trainer("converged", 0).fit(noise, task)
                return probe.logits(features_of(noise, task.test))

        from probing.baselines import sparse, spelling, surface  # SciPy is slow to import

        texts, trained = list(map(word_of, words)), int(task.train.targets.max()) + 1
        if name == "position":
            features = surface.words_and_places(self.task.task, task)
            return sparse.outputs_from(features, task.over_rows())
        if name == "length":
            return sparse.outputs_from(surface.lengths(texts), task)
        count = spelling.ngram_counts if name == "spelling" else surface.bag_of_words
        return sparse.outputs_from(count(texts, trained), task)
