"""The stages in their order. The page, the API, the command and the library all end in `run`."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from probing.exports.command import repeat_command
from probing.pipeline.extract import agree_on_precision, extract
from probing.pipeline.fit import Fitter
from probing.pipeline.plan import Plan, plan_run
from probing.pipeline.reporting import make_report
from probing.report import Report
from probing.schema import Score
from probing.spec import RunSpec
from probing_data.options import several
from probing_data.progress import Progress, portion, silent
from probing_data.tables.in_memory import is_table, tables_of

PLANNING = 0.05  # of the progress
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
    plan: Plan, progress: Progress, on_score: Callable[[Score], None] = _ignore
) -> Report:
    sources = [*filter(None, [plan.untrained]), *plan.sources.values()]
    precision = agree_on_precision(
        sources, plan.targets, plan.layers, portion(progress, PLANNING, PLANNING)
    )
    fitter, share = Fitter(plan, on_score), (1 - PLANNING) / len(sources)
    names = iter(plan.sources)
    for number, source in enumerate(sources):
        part = portion(progress, PLANNING + number * share, PLANNING + (number + 1) * share)
        extraction, identity = extract(
            source, plan.targets, plan.layers, portion(part, 0, EXTRACTING), precision
        )
        if source is plan.untrained:
            fitter.add_untrained(extraction, portion(part, EXTRACTING, 1))
        else:
            fitter.add(next(names), source, identity, extraction, portion(part, EXTRACTING, 1))
        del extraction  # so that it is freed before the next one is made
    return make_report(plan, fitter)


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


def _show_options(function: Any) -> None:
    """So that `help` and a notebook's completion list the options in place of `**options`."""
    signature = inspect.signature(function)
    *parameters, _ = signature.parameters.values()
    for each in RunSpec.options():
        function.__doc__ = f"{function.__doc__}{each.name}: {each.declared.help}\n    "
        if each.name not in signature.parameters:
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(each.name, kind, default=each.default))
    function.__signature__ = signature.replace(parameters=parameters)


_show_options(probe)
