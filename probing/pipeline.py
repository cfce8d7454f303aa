"""The one way from a model to a report. The page, the API and the command all call `probe`."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from probing.checkpoints import open_checkpoints
from probing.examples import NumberedTask, number_tasks
from probing.extraction import choose_layers, extract
from probing.fitting import fit_probes, is_constant
from probing.options import Device, Options, Pooling, Precision, Protocol, check_choice
from probing.report import CheckpointRecord, ModelRecord, Notice, Report, Score
from probing.scoring import describe_task
from probing.sources import open_source
from probing.sources.base import Extraction, Source
from probing.version import __version__
from probing_data import InputError, Language, load_tasks, task_kind
from probing_data.progress import Progress, portion, silent

WRONG_LANGUAGE_COVERAGE = 0.1


def probe(
    model: Any,
    language: str,
    *,
    tasks: str | Iterable[str] | None = None,
    layers: str | Iterable[str] | None = None,
    checkpoints: Iterable[Any] = (),
    suite: str = "published",
    task_dirs: Iterable[str | os.PathLike[str]] = (),
    protocol: Protocol = "converged",
    seed: int = 0,
    member: str | None = None,
    pooling: Pooling = "mean",
    precision: Precision = "auto",
    device: Device = "auto",
    progress: Progress = silent,
    on_score: Callable[[Score], None] = lambda score: None,
) -> Report:
    """Probe `model` for each task, layer and checkpoint. Bad input raises `InputError`.

    `model` is a path, a Hub name, a mapping from word to vector, gensim's `KeyedVectors`, a pair of
    a transformers model and its tokenizer, or a function from word to vector. `on_score`
    sees each score as soon as it is known.
    """
    check_choice("protocol", protocol, Protocol)
    if seed < 0:
        raise InputError(f"The seed is {seed}, but it must be 0 or more.")
    found, loaded = load_tasks(
        language,
        tasks,
        suite=suite,
        task_dirs=[Path(folder).expanduser() for folder in _several(task_dirs)],
        seed=seed,
        progress=portion(progress, 0, 0.05),
    )
    options = Options(found.code, member, pooling, precision, device)
    targets, numbered = number_tasks(loaded)
    run = _Run(numbered, protocol, seed, on_score)
    with ExitStack() as cleanup:
        progress("Opening the model", 0.05)
        source = open_source(model, options, cleanup)
        names = choose_layers(source, layers)
        sources = open_checkpoints(source, _several(checkpoints), options, cleanup)
        for number, (checkpoint, version) in enumerate(sources.items()):
            share = 0.95 / len(sources)
            part = portion(progress, 0.05 + number * share, 0.05 + (number + 1) * share)
            # No name holds the extraction, so that it is freed before the next one is made.
            run.add(
                checkpoint,
                version,
                extract(version, targets, names, portion(part, 0, 0.55)),
                portion(part, 0.55, 1),
            )
    return run.report(found)


def _several(values: Iterable[Any]) -> list[Any]:
    """One path counts as a list of one, and not of its letters."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)


@dataclass
class _Run:
    """Gathers the results of one checkpoint after another. The model itself comes last."""

    tasks: Sequence[NumberedTask]
    protocol: Protocol
    seed: int
    on_score: Callable[[Score], None]
    scores: list[Score] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    checkpoints: list[CheckpointRecord] = field(default_factory=list)

    def add(self, name: str, source: Source, extraction: Extraction, progress: Progress) -> None:
        widths = {layer: vectors.shape[1] for layer, vectors in extraction.vectors.items()}
        self.model = ModelRecord(
            source.name, source.format, extraction.fingerprint, widths, extraction.pooling
        )
        self.precision = extraction.precision
        self.checkpoints.append(CheckpointRecord(name, extraction.fingerprint, extraction.lookup))
        self.notices += extraction.notices

        pairs = [pair for layer in widths for pair in self._worth_probing(layer, extraction)]
        done: dict[tuple[str, str], Score] = {}
        progress(f"Fitting {len(pairs)} probes", 0)
        for score in fit_probes(
            extraction, pairs, checkpoint=name, protocol=self.protocol, seed=self.seed
        ):
            done[score.layer, score.task] = score
            self.on_score(score)
            step = f"Probing: {task_kind(score.task).name} done ({len(done)} of {len(pairs)})"
            progress(step, len(done) / len(pairs))
        self.scores += [done[layer, task.task.id] for layer, task in pairs]

    def _worth_probing(self, layer: str, extraction: Extraction) -> list[tuple[str, NumberedTask]]:
        vectors = extraction.vectors[layer]
        # Where no word is known the vectors are constant too, but coverage tells that story.
        constant = [
            task.task.id
            for task in self.tasks
            if extraction.found[task.train.targets].any() and is_constant(vectors, task)
        ]
        if constant:
            text = (
                f"The layer {layer} is constant: it gives every word the same vector, so it holds "
                f"nothing to probe and has no score for {', '.join(constant)}."
            )
            self.notices.append(Notice("constant-layer", text))
        return [(layer, task) for task in self.tasks if task.task.id not in constant]

    def report(self, language: Language) -> Report:
        suites = dict.fromkeys(task.task.suite for task in self.tasks)
        return Report(
            version=__version__,
            language=language.code,
            language_name=language.name,
            suite="+".join(suites),
            protocol=self.protocol,
            seed=self.seed,
            precision=self.precision,
            model=self.model,
            checkpoints=tuple(self.checkpoints),
            tasks=tuple(describe_task(task) for task in self.tasks),
            notices=tuple(dict.fromkeys([*self._wrong_language(language), *self.notices])),
            scores=tuple(self.scores),
        )

    def _wrong_language(self, language: Language) -> list[Notice]:
        coverage = sum(score.coverage for score in self.scores) / max(len(self.scores), 1)
        if not self.scores or coverage >= WRONG_LANGUAGE_COVERAGE:
            return []
        text = (
            f"The model knows the words of only {coverage:.1%} of the test rows. The language may "
            f"be wrong: is this a model of {language.name}? These scores say little about it."
        )
        return [Notice("low-coverage", text)]
