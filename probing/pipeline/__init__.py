"""The one way from a model to a report. The page, the API and the command all call `probe`."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from probing.analyses import choose_analyses
from probing.exports.command import with_command
from probing.pipeline.checkpoints import open_checkpoints, unused_checkpoints
from probing.pipeline.extract import agree_on_precision, choose_layers, extract
from probing.pipeline.fit import Run
from probing.probes.examples import encode_tasks
from probing.probes.trainer import Trainer
from probing.report import Report, Score
from probing.sources import open_source
from probing.spec import Device, Options, Pooling, Precision, Protocol, check_choice
from probing_data import InputError, load_tasks
from probing_data.progress import Progress, portion, silent
from probing_data.selection import names_in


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
    analyses: str | Iterable[str] | None = None,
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
    asked = choose_analyses(analyses)
    tasks, layers = names_in(tasks), names_in(layers)
    checkpoints, task_dirs = _several(checkpoints), _several(task_dirs)
    found, loaded = load_tasks(
        language,
        tasks,
        suite=suite,
        task_dirs=[Path(folder).expanduser() for folder in task_dirs],
        seed=seed,
        progress=portion(progress, 0, 0.05),
    )
    options = Options(found.code, member, pooling, precision, device)
    targets, numbered = encode_tasks(loaded)
    run = Run(numbered, Trainer(protocol, seed), asked, on_score)
    with ExitStack() as cleanup:
        progress("Opening the model", 0.05)
        source = open_source(model, options, cleanup)
        names = choose_layers(source, layers)
        sources = open_checkpoints(source, checkpoints, options, cleanup)
        run.notices += unused_checkpoints(source.saved_checkpoints, checkpoints)
        untrained = source.with_random_weights(seed) if "random-weights" in asked else None
        everything = [untrained, *sources.values()] if untrained else [*sources.values()]
        agree_on_precision(everything, targets, names, portion(progress, 0.05, 0.05))
        share = 0.95 / (len(sources) + bool(untrained))
        if untrained:
            part = portion(progress, 0.05, 0.05 + share)
            run.add_untrained(
                extract(untrained, targets, names, portion(part, 0, 0.55)), portion(part, 0.55, 1)
            )
        for number, (checkpoint, version) in enumerate(sources.items(), bool(untrained)):
            part = portion(progress, 0.05 + number * share, 0.05 + (number + 1) * share)
            # No name holds the extraction, so that it is freed before the next one is made.
            run.add(
                checkpoint,
                version,
                extract(version, targets, names, portion(part, 0, 0.55)),
                portion(part, 0.55, 1),
            )
    return with_command(
        run.report(found),
        model,
        checkpoints=checkpoints,
        task_dirs=task_dirs,
        suite=suite,
        tasks=tasks,
        layers=layers,
        analyses=asked,
        member=member,
        pooling=pooling,
        precision=precision,
    )


def _several(values: Iterable[Any]) -> list[Any]:
    """One path counts as a list of one, and not of its letters."""
    return [values] if isinstance(values, str | os.PathLike) else list(values)
