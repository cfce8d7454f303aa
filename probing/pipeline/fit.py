"""A run in progress: it gathers the results of one checkpoint after another."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from probing.analyses import MEASURES, not_applicable
from probing.analyses.erasure import erasure_map
from probing.arrays import Flags
from probing.baselines.of_task import TaskBaselines
from probing.outcomes import pack
from probing.pipeline.details import look_closer
from probing.pipeline.evaluate import covered_rows, describe_task, score_probe
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe
from probing.probes.trainer import Trainer, cost, is_constant
from probing.report import Report
from probing.results.best_layers import best_layers
from probing.schema import FINAL, CheckpointRecord, Details, Erasure, ModelRecord, Notice, Score
from probing.sources.base import Extraction, Source
from probing.version import __version__
from probing_data import Language, task_kind
from probing_data.progress import Progress, portion

WRONG_LANGUAGE_COVERAGE = 0.1


@dataclass
class Run:
    tasks: Sequence[EncodedTask]
    trainer: Trainer
    analyses: Sequence[str]
    on_score: Callable[[Score], None]
    scores: list[Score] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    checkpoints: list[CheckpointRecord] = field(default_factory=list)
    untrained: dict[tuple[str, str], float] = field(default_factory=dict)
    details: dict[str, Details] = field(default_factory=dict)
    erasure: tuple[Erasure, ...] = ()

    def __post_init__(self) -> None:
        self.baselines = {task.task.id: TaskBaselines(task) for task in self.tasks}

    def add_untrained(self, extraction: Extraction, progress: Progress) -> None:
        def work(pair: tuple[str, EncodedTask]) -> None:
            layer, task = pair
            value = self.trainer.test_value(extraction.vectors[layer], task)
            self.untrained[layer, task.task.id] = value

        pairs = [(layer, task) for layer in extraction.vectors for task in self.tasks]
        for done, _ in enumerate(self.trainer.each(work, pairs), 1):
            progress(f"Probing random weights: {done} of {len(pairs)}", done / len(pairs))

    def add(self, name: str, source: Source, extraction: Extraction, progress: Progress) -> None:
        """The model itself comes last."""
        widths = {layer: vectors.shape[1] for layer, vectors in extraction.vectors.items()}
        spelled = tuple(filter(source.sees_spelling, widths))
        self.model = ModelRecord(
            source.name, source.format, extraction.fingerprint, widths, extraction.pooling, spelled
        )
        self.precision = extraction.precision
        covered = self._covered(extraction.found)
        by_layer = {layer: self._covered(each) for layer, each in extraction.found_by_layer.items()}
        self.checkpoints.append(
            CheckpointRecord(name, extraction.fingerprint, covered, extraction.lookup, by_layer)
        )
        self.notices += extraction.notices

        erases = name == FINAL and "erasure" in self.analyses
        self._compute_baselines(widths.values(), portion(progress, 0, 0.1))
        fitted = self._fit(name, extraction, portion(progress, 0.1, 0.3 if erases else 1))
        self.scores += [score for score, _ in fitted]
        if name != FINAL:
            return
        best = []
        for task in self.tasks:
            if own := [each for each in fitted if each[0].task == task.task.id]:
                score, probe = max(own, key=lambda each: each[0].dev_value)
                self.details[score.task] = look_closer(probe, extraction, score.layer, task)
                best.append((score.layer, task))
        if erases:
            self.erasure = erasure_map(extraction, best, self.trainer, portion(progress, 0.3, 1))

    def _covered(self, found: Flags) -> dict[str, str]:
        return {task.task.id: pack(covered_rows(task, found)) for task in self.tasks}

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
                f"The layer {layer} is constant: it gives every word the same vector, so it holds "
                f"nothing to probe and has no score for {', '.join(constant)}."
            )
            self.notices.append(Notice("constant-layer", text))
        return [(layer, task) for task in self.tasks if task.task.id not in constant]

    def report(self, language: Language) -> Report:
        skipped = not_applicable(self.analyses, self.scores)
        notices = [*self._wrong_language(language), *self.notices, *skipped.values()]
        suites = dict.fromkeys(task.task.suite for task in self.tasks)
        report = Report(
            version=__version__,
            language=language.code,
            language_name=language.name,
            suite="+".join(suites),
            protocol=self.trainer.protocol,
            seed=self.trainer.seed,
            precision=self.precision,
            model=self.model,
            checkpoints=tuple(self.checkpoints),
            tasks=tuple(map(describe_task, self.tasks)),
            notices=tuple(dict.fromkeys(notices)),
            scores=tuple(self.scores),
            analyses=tuple(name for name in self.analyses if name not in skipped),
            erasure=self.erasure,
            details=self.details,
        )
        return replace(report, best_layers=best_layers(report))

    def _wrong_language(self, language: Language) -> list[Notice]:
        coverage = sum(score.coverage for score in self.scores) / max(len(self.scores), 1)
        if not self.scores or coverage >= WRONG_LANGUAGE_COVERAGE:
            return []
        text = (
            f"The model knows the words of only {coverage:.1%} of the test rows. The language may "
            f"be wrong: is this a model of {language.name}? These scores say little about it."
        )
        return [Notice("low-coverage", text)]
