"""Fitting a probe for each task and layer, as one checkpoint's vectors after another come in."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypeAlias

from probing.analyses import MEASURES
from probing.arrays import Flags, pack_flags
from probing.baselines.of_task import TaskBaselines
from probing.pipeline.details import look_closer
from probing.pipeline.evaluate import covered_rows
from probing.pipeline.plan import Plan
from probing.pipeline.stored_fits import StoredFits
from probing.pipeline.vector_records import Extracted
from probing.probes.examples import EncodedTask
from probing.probes.fitted import Eraser
from probing.probes.linear import Probe
from probing.probes.trainer import cost, is_constant
from probing.schema import FINAL, CheckpointRecord, Details, Erasure, ModelRecord, Notice, Score
from probing.sources.base import Extraction, Source
from probing_data import task_kind
from probing_data.progress import Progress, portion

Batch: TypeAlias = tuple[list[str], EncodedTask]
"""Layers that are fitted together, and their task."""


@dataclass(frozen=True)
class Finished:
    """What the report needs of a checkpoint, or of the random weights."""

    checkpoints: tuple[CheckpointRecord, ...] = ()
    scores: tuple[Score, ...] = ()
    notices: tuple[Notice, ...] = ()
    untrained: dict[tuple[str, str], float] = field(default_factory=dict)  # by layer and task


class Fitter:
    def __init__(self, plan: Plan, on_score: Callable[[Score], None]) -> None:
        self.tasks, self.analyses, self.on_score = plan.tasks, plan.spec.analyses, on_score
        self.fits = StoredFits(plan)
        self.baselines = {task.task.id: TaskBaselines(task) for task in self.tasks}
        self.untrained: dict[tuple[str, str], float] = {}
        self.scores: list[Score] = []
        self.notices: list[Notice] = []
        self.checkpoints: list[CheckpointRecord] = []
        # Of the model itself:
        self.probes: dict[tuple[str, str], Probe] = {}
        self.details: dict[str, Details] = {}
        self.erasure: tuple[Erasure, ...] = ()
        self.erasers: dict[str, Eraser] = {}

    def close(self) -> None:
        """A fit that outlasts an interruption loses its limit of threads, and rounds otherwise."""
        self.fits.store.close()

    def restore(self, finished: Finished) -> None:
        for score in self._take(finished).scores:
            self.on_score(score)

    def add_untrained(self, extracted: Extracted, progress: Progress) -> Finished:
        def work(batch: Batch) -> dict[tuple[str, str], float]:
            layers, task = batch
            pairs = ((layer, task.task.id) for layer in layers)
            return dict(zip(pairs, self.fits.values(extracted, layers, task), strict=True))

        trainer, widths = self.fits.trainer_for(extracted), _widths(extracted.extraction)
        batches = [
            (layers, task) for task in self.tasks for layers in trainer.batches(widths, task)
        ]
        values: dict[tuple[str, str], float] = {}
        total = len(widths) * len(self.tasks)
        for done in trainer.each(work, batches):
            values |= done
            progress(f"Probing random weights: {len(values)} of {total}", len(values) / total)
        return self._take(Finished(untrained=values))

    def add(self, name: str, source: Source, extracted: Extracted, progress: Progress) -> Finished:
        """The model itself comes last."""
        extraction, identity = extracted.extraction, extracted.identity
        widths = _widths(extraction)
        record = CheckpointRecord(
            name,
            identity.fingerprint,
            self._covered(extraction.found),
            extraction.lookup,
            {layer: self._covered(each) for layer, each in extraction.found_by_layer.items()},
            identity.revision,
            extraction.vectors_checksum,
        )
        end = 1 if name != FINAL else 0.3 if "erasure" in self.analyses else 0.9
        self._compute_baselines(widths.values(), portion(progress, 0, 0.1))
        notices = list(extraction.notices)
        pairs = [
            pair for layer in widths for pair in self._worth_probing(layer, extraction, notices)
        ]
        fitted = self._fit(name, extracted, widths, pairs, portion(progress, 0.1, end))
        if name == FINAL:
            self.model = ModelRecord(
                source.name,
                source.format,
                identity.fingerprint,
                widths,
                extraction.pooling,
                tuple(filter(source.sees_spelling, widths)),
                identity.fingerprint_of,
                identity.revision,
                extraction.chat_template,
            )
            self.precision = extraction.precision
            self._look_closer(extracted, fitted, portion(progress, end, 1))
        return self._take(Finished((record,), tuple(score for score, _ in fitted), tuple(notices)))

    def _take(self, finished: Finished) -> Finished:
        self.checkpoints += finished.checkpoints
        self.scores += finished.scores
        self.notices += finished.notices
        self.untrained |= finished.untrained
        return finished

    def _look_closer(
        self, extracted: Extracted, fitted: list[tuple[Score, Probe]], progress: Progress
    ) -> None:
        extraction, end = extracted.extraction, 0.1 if "erasure" in self.analyses else 1
        self.probes = {(score.task, score.layer): probe for score, probe in fitted}
        best = []
        for done, task in enumerate(self.tasks):
            progress("Looking at the errors", end * done / len(self.tasks))
            if own := [each for each in fitted if each[0].task == task.task.id]:
                score, probe = max(own, key=lambda each: each[0].dev_value)
                self.details[score.task] = look_closer(probe, extraction, score.layer, task)
                best.append((score.layer, task))
        if "erasure" in self.analyses:
            self.erasure, self.erasers = self.fits.erasure(
                extracted, best, portion(progress, end, 1)
            )

    def _covered(self, found: Flags) -> dict[str, str]:
        return {task.task.id: pack_flags(covered_rows(task, found)) for task in self.tasks}

    def _compute_baselines(self, widths: Collection[int], progress: Progress) -> None:
        def work(job: tuple[str, str]) -> None:
            task, name = job
            self.fits.baseline(name, task, self.baselines[task])

        missing = [
            (task, name) for task, each in self.baselines.items() for name in each.missing(widths)
        ]
        for done, _ in enumerate(self.fits.trainer.each(work, missing), 1):
            progress(f"Baselines: {done} of {len(missing)}", done / len(missing))

    def _fit(
        self,
        checkpoint: str,
        extracted: Extracted,
        widths: dict[str, int],
        pairs: list[tuple[str, EncodedTask]],
        progress: Progress,
    ) -> list[tuple[Score, Probe]]:
        def work(batch: Batch) -> list[tuple[Score, Probe]]:
            layers, task = batch
            fitted, baselines = (
                self.fits.probes(extracted, layers, task),
                self.baselines[task.task.id],
            )
            scores = [each.with_figures(**baselines.at(widths[each.layer])) for each, _ in fitted]
            if checkpoint == FINAL:
                for analysis in filter(MEASURES.__contains__, self.analyses):
                    scores = self.fits.analysed(analysis, scores, extracted, task)
                scores = list(map(self._with_random_weights, scores))
            return [
                (replace(score, checkpoint=checkpoint), probe)
                for score, (_, probe) in zip(scores, fitted, strict=True)
            ]

        trainer, batches = self.fits.trainer_for(extracted), list[Batch]()
        for task in sorted(self.tasks, key=cost, reverse=True):
            own = {layer: widths[layer] for layer, its_task in pairs if its_task is task}
            batches += [(layers, task) for layers in trainer.batches(own, task)]
        done: dict[tuple[str, str], tuple[Score, Probe]] = {}
        progress(f"Fitting {len(pairs)} probes", 0)
        for score, probe in chain.from_iterable(trainer.each(work, batches)):
            done[score.layer, score.task] = score, probe
            self.on_score(score)
            step = f"Probing: {task_kind(score.task).name} done ({len(done)} of {len(pairs)})"
            progress(step, len(done) / len(pairs))
        return [done[layer, task.task.id] for layer, task in pairs]

    def _with_random_weights(self, score: Score) -> Score:
        if not self.untrained:
            return score
        return score.with_figures(random_weights=self.untrained[score.layer, score.task])

    def _worth_probing(
        self, layer: str, extraction: Extraction, notices: list[Notice]
    ) -> list[tuple[str, EncodedTask]]:
        vectors = extraction.vectors[layer]
        # Where no word is known the vectors are constant too, but coverage tells that story.
        constant = [
            task.task.id
            for task in self.tasks
            if extraction.found_at(layer)[task.train.targets].any() and is_constant(vectors, task)
        ]
        if constant:
            text = (
                f"The layer {layer} is constant: it gives every text the same vector, so it holds "
                f"nothing to probe and has no score for {', '.join(constant)}."
            )
            notices.append(Notice("constant-layer", text))
        return [(layer, task) for task in self.tasks if task.task.id not in constant]


def _widths(extraction: Extraction) -> dict[str, int]:
    return {layer: vectors.shape[1] for layer, vectors in extraction.vectors.items()}
