"""Probes, baselines and analyses, each stored as soon as it or its batch of layers is done."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from probing.analyses import MEASURES
from probing.analyses.erasure import erasure_map
from probing.analyses.values import probe_values
from probing.arrays import Floats
from probing.baselines.of_task import TaskBaselines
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

    def trainer_for(self, extracted: Extracted) -> Trainer:
        return self.trainer.on(extracted.extraction.device)

    def probes(
        self, extracted: Extracted, layers: Sequence[str], task: EncodedTask
    ) -> list[tuple[Score, Probe]]:
        """Their scores name no checkpoint, and have no baselines yet."""
        trainer = self.trainer_for(extracted)

        def fit(missing: list[str]) -> Iterator[tuple[Score, Probe]]:
            vectors = _vectors(extracted, missing)
            fitted = zip(missing, vectors, trainer.fit_all(vectors, task), strict=True)
            for layer, own, probe in fitted:
                found, seed = extracted.extraction.found_at(layer), trainer.seed
                yield (
                    score_probe(probe, own, found, task, layer=layer, checkpoint="", seed=seed),
                    probe,
                )

        keys = {layer: self._key("probe", extracted, layer, task) for layer in layers}
        return self.store.remember_each(keys, fit)

    def values(self, extracted: Extracted, layers: Sequence[str], task: EncodedTask) -> list[float]:
        """The probes' test scores alone."""
        trainer = self.trainer_for(extracted)
        return self.store.remember_each(
            {layer: self._key("value", extracted, layer, task) for layer in layers},
            lambda missing: probe_values(_vectors(extracted, missing), task, trainer),
        )

    def baseline(self, name: str, task: str, baselines: TaskBaselines) -> None:
        """Adds it to those that `baselines` knows."""
        key = key_of("baseline", self.task_keys[task], name)
        baselines.known[name] = self.store.remember(key, lambda: baselines.compute(name))

    def analysed(
        self, analysis: str, scores: Sequence[Score], extracted: Extracted, task: EncodedTask
    ) -> list[Score]:
        """The `scores` of some layers, with the figures of one of the `MEASURES`."""
        by_layer = {score.layer: score for score in scores}

        def measure(missing: list[str]) -> list[Score]:
            own, vectors = [by_layer[layer] for layer in missing], _vectors(extracted, missing)
            return MEASURES[analysis](own, vectors, task, self.trainer_for(extracted))

        keys = {
            layer: key_of(self._key("probe", extracted, layer, task), analysis, score)
            for layer, score in by_layer.items()
        }
        return self.store.remember_each(keys, measure)

    def erasure(
        self, extracted: Extracted, best: list[tuple[str, EncodedTask]], progress: Progress
    ) -> tuple[tuple[Erasure, ...], dict[str, Eraser]]:
        """`best` has each task with its best layer."""

        def remember(layer: str, tasks: list[EncodedTask], compute: Callable[[], Any]) -> Any:
            keys = (self._key("erasure", extracted, layer, task) for task in tasks)
            return self.store.remember(key_of(*keys), compute)

        trainer = self.trainer_for(extracted)
        return erasure_map(extracted.extraction, best, trainer, progress, remember)

    def _key(self, what: str, extracted: Extracted, layer: str, task: EncodedTask) -> str | None:
        return key_of(what, extracted.key, layer, self.task_keys[task.task.id], self.trainer)


def _vectors(extracted: Extracted, layers: Sequence[str]) -> list[Floats]:
    return [extracted.extraction.vectors[layer] for layer in layers]
