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
from probing.probes.trainer import Trainer
from probing_data.task import Target, word_of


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

    def compute(self, name: str) -> None:
        self.known[name] = self.metric.of(self._outputs(name), self.task.test.labels)

    def at(self, width: int) -> dict[str, float]:
        return {baseline: self.known[name] for baseline, name in self._names(width).items()}

    def _names(self, width: int) -> dict[str, str]:
        if not self.words_recur:
            return {"random_vectors": f"random_{RANDOM_WIDTH}", "spelling": "spelling"}
        # The wider the noise, the more words a probe can memorise.
        random = f"random_{width}"
        return {"word_lookup": "word_lookup", "random_vectors": random, "spelling": "spelling"}

    @cached_property
    def _over_words(self) -> tuple[list[Target], EncodedTask]:
        return encode_words(self.task.task)

    def _outputs(self, name: str) -> Floats:
        words, task = self._over_words
        if name == "word_lookup":
            return word_lookup(task)
        if name == "spelling":
            from probing.baselines.spelling import spelling_logits  # SciPy is slow to import

            return spelling_logits(list(map(word_of, words)), task)
        width = int(name.removeprefix("random_"))
        vectors = np.random.default_rng(0).standard_normal((len(words), width), np.float32)
        return Trainer("converged", 0).fit(vectors, task).logits(features_of(vectors, task.test))
