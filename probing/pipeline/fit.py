"""Fitting a probe for each task and layer, as one checkpoint's vectors after another come in."""

from collections.abc import Callable, Collection

from probing.analyses import MEASURES
from probing.analyses.erasure import erasure_map
from probing.arrays import Flags, pack_flags
from probing.baselines.of_task import TaskBaselines
from probing.metrics import value_on_test
from probing.pipeline.details import look_closer
from probing.pipeline.evaluate import covered_rows, score_probe
from probing.pipeline.plan import Plan
from probing.probes.examples import EncodedTask
from probing.probes.fitted import Eraser
from probing.probes.linear import Probe
from probing.probes.trainer import Trainer, cost, is_constant
from probing.schema import FINAL, CheckpointRecord, Details, Erasure, ModelRecord, Notice, Score
from probing.sources.base import Extraction, Identity, Source
from probing_data import task_kind
from probing_data.progress import Progress, portion


class Fitter:
    def __init__(self, plan: Plan, on_score: Callable[[Score], None]) -> None:
        self.tasks, self.analyses, self.on_score = plan.tasks, plan.spec.analyses, on_score
        self.trainer = Trainer(plan.spec.protocol, plan.spec.seed)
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

    def add_untrained(self, extraction: Extraction, progress: Progress) -> None:
        def work(pair: tuple[str, EncodedTask]) -> None:
            layer, task = pair
            vectors = extraction.vectors[layer]
            value = value_on_test(self.trainer.fit(vectors, task), vectors, task)
            self.untrained[layer, task.task.id] = value

        pairs = [(layer, task) for layer in extraction.vectors for task in self.tasks]
        for done, _ in enumerate(self.trainer.each(work, pairs), 1):
            progress(f"Probing random weights: {done} of {len(pairs)}", done / len(pairs))

    def add(
        self,
        name: str,
        source: Source,
        identity: Identity,
        extraction: Extraction,
        progress: Progress,
    ) -> None:
        """The model itself comes last."""
        widths = {layer: vectors.shape[1] for layer, vectors in extraction.vectors.items()}
        spelled = tuple(filter(source.sees_spelling, widths))
        self.model = ModelRecord(
            source.name,
            source.format,
            identity.fingerprint,
            widths,
            extraction.pooling,
            spelled,
            identity.fingerprint_of,
            identity.revision,
            extraction.chat_template,
        )
        self.precision = extraction.precision
        covered = self._covered(extraction.found)
        by_layer = {layer: self._covered(each) for layer, each in extraction.found_by_layer.items()}
        self.checkpoints.append(
            CheckpointRecord(
                name,
                identity.fingerprint,
                covered,
                extraction.lookup,
                by_layer,
                identity.revision,
                extraction.vectors_checksum,
            )
        )
        self.notices += extraction.notices

        erases = name == FINAL and "erasure" in self.analyses
        self._compute_baselines(widths.values(), portion(progress, 0, 0.1))
        fitted = self._fit(name, extraction, portion(progress, 0.1, 0.3 if erases else 1))
        self.scores += [score for score, _ in fitted]
        if name != FINAL:
            return
        self.probes = {(score.task, score.layer): probe for score, probe in fitted}
        best = []
        for task in self.tasks:
            if own := [each for each in fitted if each[0].task == task.task.id]:
                score, probe = max(own, key=lambda each: each[0].dev_value)
                self.details[score.task] = look_closer(probe, extraction, score.layer, task)
                best.append((score.layer, task))
        if erases:
            self.erasure, self.erasers = erasure_map(
                extraction, best, self.trainer, portion(progress, 0.3, 1)
            )

    def _covered(self, found: Flags) -> dict[str, str]:
        return {task.task.id: pack_flags(covered_rows(task, found)) for task in self.tasks}

    def _compute_baselines(self, widths: Collection[int], progress: Progress) -> None:
        missing = [
            (each, name) for each in self.baselines.values() for name in each.missing(widths)
        ]
        for done, _ in enumerate(self.trainer.each(lambda job: job[0].compute(job[1]), missing), 1):
            progress(f"Baselines: {done} of {len(missing)}", done / len(missing))

    def _fit(
        self, checkpoint: str, extraction: Extraction, progress: Progress
    ) -> list[tuple[Score, Probe]]:
        def work(pair: tuple[str, EncodedTask]) -> tuple[Score, Probe]:
            (layer, task), seed = pair, self.trainer.seed
            vectors, found = extraction.vectors[layer], extraction.found_at(layer)
            probe = self.trainer.fit(vectors, task)
            score = score_probe(
                probe, vectors, found, task, layer=layer, checkpoint=checkpoint, seed=seed
            )
            score = score.with_figures(**self.baselines[score.task].at(vectors.shape[1]))
            if checkpoint == FINAL:
                if self.untrained:
                    score = score.with_figures(random_weights=self.untrained[layer, score.task])
                for analysis in filter(MEASURES.__contains__, self.analyses):
                    score = MEASURES[analysis](score, vectors, task, self.trainer)
            return score, probe

        pairs = [
            pair for layer in extraction.vectors for pair in self._worth_probing(layer, extraction)
        ]
        done: dict[tuple[str, str], tuple[Score, Probe]] = {}
        progress(f"Fitting {len(pairs)} probes", 0)
        for score, probe in self.trainer.each(work, sorted(pairs, key=lambda pair: -cost(pair[1]))):
            done[score.layer, score.task] = score, probe
            self.on_score(score)
            step = f"Probing: {task_kind(score.task).name} done ({len(done)} of {len(pairs)})"
            progress(step, len(done) / len(pairs))
        return [done[layer, task.task.id] for layer, task in pairs]

    def _worth_probing(self, layer: str, extraction: Extraction) -> list[tuple[str, EncodedTask]]:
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
            self.notices.append(Notice("constant-layer", text))
        return [(layer, task) for task in self.tasks if task.task.id not in constant]
