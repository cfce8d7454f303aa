"""The stages in their order. The page, the API, the command and the library all end in `run`."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from probing.exports.command import repeat_command
from probing.pipeline.extract import agree_on_precision, recall_or_extract
from probing.pipeline.fit import Fitter
from probing.pipeline.kept import KeptModel
from probing.pipeline.plan import Plan, plan_run
from probing.pipeline.reporting import make_report
from probing.pipeline.stored_runs import checkpoint_key, report_key
from probing.report import Report
from probing.schema import FINAL, Score
from probing.sources.base import Extraction
from probing.spec import RunSpec
from probing.store import key_of
from probing_data.options import OptionSet, several
from probing_data.progress import Progress, portion, silent
from probing_data.tables.in_memory import is_table, tables_of

PLANNING, REPORTING = 0.05, 0.03  # of the progress
EXTRACTING = 0.55  # of each checkpoint's


def _ignore(score: Score) -> None:
    pass


def run(
    spec: RunSpec, *, progress: Progress = silent, on_score: Callable[[Score], None] = _ignore
) -> Report:
    """Do what `spec` asks. `progress` and `on_score` are as for `probe`."""
    with ExitStack() as cleanup:
        plan = plan_run(spec, cleanup, portion(progress, 0, PLANNING))
        report = carry_out(plan, progress, on_score)
    return replace(report, command=repeat_command(spec, report))


def carry_out(
    plan: Plan,
    progress: Progress,
    on_score: Callable[[Score], None] = _ignore,
    *,
    kept: KeptModel | None = None,
) -> Report:
    """Only what the store lacks is computed. With `kept`, the model stays loaded afterwards."""
    if kept:
        kept.take(plan.sources[FINAL])
    report: Report | None = plan.store.get(key := report_key(plan))
    if report:
        for score in report.scores:
            on_score(score)
    else:
        with closing(Fitter(plan, on_score)) as fitter:
            _fit_all(plan, fitter, portion(progress, PLANNING, 1 - REPORTING))
        progress("Comparing the layers", 1 - REPORTING)
        report = make_report(plan, fitter)
        if key == report_key(plan):  # no file has changed meanwhile
            plan.store.put(key, report)
    progress("Done", 1)
    return report


def extraction_of(plan: Plan, layers: Sequence[str], precision: Any) -> Extraction:
    """The model's vectors for `plan.targets`, as in the run whose report has that `precision`."""
    model = plan.sources[FINAL]
    return recall_or_extract(plan.store, model, plan.targets, layers, silent, precision).extraction


def _fit_all(plan: Plan, fitter: Fitter, progress: Progress) -> None:
    store, sources = plan.store, plan.all_sources
    agreed = agree_on_precision(sources, plan.targets, plan.layers, portion(progress, 0, 0), store)
    names = [None] * bool(plan.untrained) + list(plan.sources)
    for number, (name, source) in enumerate(zip(names, sources, strict=True)):
        part = portion(progress, number / len(sources), (number + 1) / len(sources))
        key = key_of(checkpoint_key(plan, source, agreed), [name]) if name != FINAL else None
        if finished := store.get(key):
            fitter.restore(finished)
            continue
        extracted = recall_or_extract(
            store, source, plan.targets, plan.layers, portion(part, 0, EXTRACTING), agreed
        )
        if name is None:
            finished = fitter.add_untrained(extracted, portion(part, EXTRACTING, 1))
        else:
            finished = fitter.add(name, source, extracted, portion(part, EXTRACTING, 1))
        if extracted.key:
            store.put(key, finished)
        del extracted  # so that it is freed before the next one is made


def probe(
    model: Any,
    language: str,
    *,
    progress: Progress = silent,
    on_score: Callable[[Score], None] = _ignore,
    **options: Any,
) -> Report:
    """Probe `model` for each task, layer and checkpoint. Bad input raises `InputError`.

    model: A path, a Hub name, a mapping from word to vector, gensim's `KeyedVectors`, a pair of a
        transformers model and its tokenizer, or a function from word to vector.
    tasks: Besides names, your own task as a data frame, a list of rows or a dict of columns, or
        several of those in a dict by their names.
    progress: Is called with the present step, and the share of the work that is done.
    on_score: Is called with each score as soon as it is known.
    """
    if isinstance(options.get("tasks"), Iterator):  # such as zip(texts, labels)
        options["tasks"] = list(options["tasks"])
    if is_table(options.get("tasks")):
        options["task_dirs"] = [
            *several(options.get("task_dirs")),
            *tables_of(options.pop("tasks")),
        ]
    spec = RunSpec(model=model, language=language, **options)
    return run(spec, progress=progress, on_score=on_score)


def show_options(function: Any, spec: type[OptionSet]) -> None:
    """So that `help` and a notebook's completion list the options in place of `**options`."""
    signature = inspect.signature(function)
    *parameters, _ = signature.parameters.values()
    for each in spec.options():
        function.__doc__ = f"{function.__doc__}{each.name}: {each.declared.help}\n    "
        if each.name not in signature.parameters:
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(each.name, kind, default=each.default))
    function.__signature__ = signature.replace(parameters=parameters)


show_options(probe, RunSpec)
