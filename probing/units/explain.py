"""From a model and its text to an explanation. Every interface calls `explain_units`."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from threadpoolctl import threadpool_limits

from probing.pipeline.request import choose_layers
from probing.sources import open_source
from probing.sources.base import Source
from probing.sources.textcnn import SavedTextCnn
from probing.spec import Device, Options, Pooling
from probing.textcnn.network import TextCnn
from probing.units.activations import ActivationSource
from probing.units.activations.task import LayersOnTask
from probing.units.activations.textcnn import TextCnnOnCorpus
from probing.units.analysis import analyse
from probing.units.checks import check_archive
from probing.units.counts import Thresholds
from probing.units.explanation import Explanation
from probing_data import InputError, Language, Task, load_tasks
from probing_data.corpus import Corpus, CorpusLike, as_corpus
from probing_data.options import names_in
from probing_data.progress import Progress, portion, silent
from probing_data.remedies import Remedy
from probing_data.suites import DEFAULT_SUITE
from probing_data.tables import Columns

if TYPE_CHECKING:
    from probing.sources.allennlp.source import AllenNlp

MAX_PAIRS = 2**24  # in all sets: one layer of 4,096 units, or 28 of 768


def explain_units(
    model: Any,
    corpus: CorpusLike | None = None,
    *,
    test: CorpusLike | None = None,
    columns: Columns | None = None,
    language: str | None = None,
    task: str | None = None,
    suite: str = DEFAULT_SUITE,
    task_dirs: Iterable[str | os.PathLike[str]] = (),
    layers: str | Iterable[str] | None = None,
    thresholds: Thresholds | None = None,
    seed: int = 0,
    member: str | None = None,
    pooling: Pooling = "mean",
    device: Device = "auto",
    max_pairs: int = MAX_PAIRS,
    progress: Progress = silent,
) -> Explanation:
    """Explain a classifier's kernels on `corpus`, or any model's layers on a probing `task`.

    `model` is anything that `probe` takes, or the `model` of a training. `test` gives rows that
    were not trained on, to check the kernels' labels and to score their removal. `columns` gives
    the roles of a table's columns. `language`, `suite`, `task_dirs`, `layers`, `member`, `pooling`
    and `device` are as for `probe`. `thresholds` says which correlations are counted, and `seed`
    splits an own task and draws the random orders of removal. More than `max_pairs` pairs of units
    are refused. `progress` is called with each step and the share done. Bad input raises
    `InputError`.
    """
    folders = [Path(folder).expanduser() for folder in task_dirs]
    on_task = bool(language or task or folders or names_in(layers))
    if bool(corpus) == on_task or (on_task and (test or not language)):
        raise InputError(
            "Give either a corpus, with or without a test file, or else a language and a task. "
            "Layers can be chosen only with a task."
        )
    if seed < 0:
        raise InputError(f"The seed is {seed}, but it must be 0 or more.")
    source: ActivationSource
    read = tested = None
    with ExitStack() as cleanup:
        if corpus:
            progress("Reading the corpus", 0)
            if not isinstance(model, TextCnn):
                model = open_source(model, Options(member=member), cleanup)
            source, read = _on_corpus(model, corpus, columns)
            tested = as_corpus(test, columns, set(read.labels)) if test else None
            _check_size([units.width for units in source.sets], max_pairs)
        else:
            loading = portion(progress, 0, 0.05)
            found, chosen = _one_task(language or "", task, suite, folders, columns, seed, loading)
            options = Options(language=found.code, member=member, pooling=pooling, device=device)
            model = open_source(model, options, cleanup)
            names = choose_layers(model, layers)
            _check_size([each.width for each in model.layers if each.name in names], max_pairs)
            source = LayersOnTask(model, names, found, chosen, portion(progress, 0.05, 0.7))
            progress = portion(progress, 0.7, 1)
        named = isinstance(model, Source)
        about = {
            "name": model.name if named else SavedTextCnn.format,
            "format": model.format if named else SavedTextCnn.format,
        }
        cleanup.enter_context(threadpool_limits(1, "blas"))  # the products are too small to share
        return analyse(source, about, read, tested, thresholds or Thresholds(), seed, progress)


def _on_corpus(
    model: Source | TextCnn, corpus: CorpusLike, columns: Columns | None
) -> tuple[ActivationSource, Corpus]:
    if isinstance(model, SavedTextCnn):
        model = model.load()
    if isinstance(model, TextCnn):
        read = as_corpus(corpus, columns, model.labels)
        return TextCnnOnCorpus(model, read), read
    check_archive(model)
    from probing.units.activations.allennlp import AllenNlpOnCorpus  # imports torch

    read = as_corpus(corpus, columns)
    return AllenNlpOnCorpus(cast("AllenNlp", model), read), read


def _one_task(
    language: str,
    task: str | None,
    suite: str,
    folders: list[Path],
    columns: Columns | None,
    seed: int,
    progress: Progress,
) -> tuple[Language, Task]:
    if not folders and len(names_in(task)) != 1:
        raise InputError(f"Name one task, such as case; {Remedy.LIST_TASKS}.")
    found, tasks = load_tasks(
        language,
        task,
        suite=suite,
        task_dirs=folders,
        columns=columns,
        seed=seed,
        progress=progress,
    )
    if len(tasks) > 1 and not (tasks := [each for each in tasks if each.id == task]):
        raise InputError("There are several tasks. Name the one that you want, by its id.")
    return found, tasks[0]


def _check_size(widths: list[int], most: int) -> None:
    if sum(width**2 for width in widths) > most:
        raise InputError(
            f"These {sum(widths):,} units make too many pairs: the limit is that of one layer "
            f"with {int(most**0.5):,} units. Choose fewer or narrower layers."
        )
