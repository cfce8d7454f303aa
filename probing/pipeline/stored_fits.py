"""One probe, baseline or analysis at a time, each stored as soon as it is done."""

from collections.abc import Callable
from functools import partial
from typing import Any

from probing.analyses import MEASURES
from probing.analyses.erasure import erasure_map
from probing.baselines.of_task import TaskBaselines
from probing.metrics import value_on_test
from probing.pipeline.evaluate import score_probe
from probing.pipeline.plan import Plan
from probing.pipeline.vector_records import Extracted
from probing.probes.examples import EncodedTask
from probing.probes.fitted import Eraser
from probing.probes.linear import Probe
from probing.probes.trainer import Trainer
from probing.schema import Erasure, Score
from probing.store import Store, key_of
from probing_data.progress import Progress


class StoredFits:
    def __init__(self, plan: Plan) -> None:
        self.store, self.task_keys = Store(plan.store.folder), plan.task_keys
        self.trainer = Trainer(plan.spec.protocol, plan.spec.seed)

    def probe(self, extracted: Extracted, layer: str, task: EncodedTask) -> tuple[Score, Probe]:
        """Its score names no checkpoint, and has no baselines yet."""
        extraction, seed = extracted.extraction, self.trainer.seed
        vectors, found = extraction.vectors[layer], extraction.found_at(layer)

        def fit() -> tuple[Score, Probe]:
            probe = self.trainer.fit(vectors, task)
            score = score_probe(probe, vectors, found, task, layer=layer, checkpoint="", seed=seed)
            return score, probe

        return self.store.remember(self._key("probe", extracted, layer, task), fit)

    def value(self, extracted: Extracted, layer: str, task: EncodedTask) -> float:
        """A probe's test score alone."""
        vectors = extracted.extraction.vectors[layer]
        return self.store.remember(
            self._key("value", extracted, layer, task),
            lambda: value_on_test(self.trainer.fit(vectors, task), vectors, task),
        )

    def baseline(self, name: str, task: str, baselines: TaskBaselines) -> None:
        """Adds it to those that `baselines` knows."""
        key = key_of("baseline", self.task_keys[task], name)
        baselines.known[name] = self.store.remember(key, lambda: baselines.compute(name))

    def analysed(
        self, analysis: str, score: Score, extracted: Extracted, task: EncodedTask
    ) -> Score:
        """The `score` with the figures of one of the `MEASURES`."""
        vectors = extracted.extraction.vectors[score.layer]
        key = key_of(self._key("probe", extracted, score.layer, task), analysis, score)
        measure = partial(MEASURES[analysis], score, vectors, task, self.trainer)
        return self.store.remember(key, measure)

    def erasure(
        self, extracted: Extracted, best: list[tuple[str, EncodedTask]], progress: Progress
    ) -> tuple[tuple[Erasure, ...], dict[str, Eraser]]:
        """`best` has each task with its best layer."""

        def remember(layer: str, tasks: list[EncodedTask], compute: Callable[[], Any]) -> Any:
            keys = (self._key("erasure", extracted, layer, task) for task in tasks)
            return self.store.remember(key_of(*keys), compute)

        return erasure_map(extracted.extraction, best, self.trainer, progress, remember)

    def _key(self, what: str, extracted: Extracted, layer: str, task: EncodedTask) -> str | None:
        return key_of(what, extracted.key, layer, self.task_keys[task.task.id], self.trainer)
