"""The last stage: from what was fitted to the report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from probing.analyses import not_applicable
from probing.metrics.statistics import FEWEST_GROUPS
from probing.pipeline.evaluate import describe_task
from probing.pipeline.fit import Fitter
from probing.pipeline.plan import Plan
from probing.probes.fitted import FittedProbe, ProbeOrigin
from probing.report import Report
from probing.results.best_layers import best_layers
from probing.schema import Notice, Score, TaskRecord
from probing.version import __version__
from probing_data import Language

WRONG_LANGUAGE_COVERAGE = 0.1


def make_report(plan: Plan, fitter: Fitter) -> Report:
    spec, tasks = plan.spec, [encoded.task for encoded in plan.tasks]
    skipped = not_applicable(spec.analyses, fitter.scores)
    records = tuple(map(describe_task, plan.tasks))
    notices = (
        *_wrong_language(plan.language, fitter.scores),
        *plan.notices,
        *_few_groups(records),
        *fitter.notices,
        *skipped.values(),
    )
    report = Report(
        version=__version__,
        language=plan.language.code,
        language_name=plan.language.name,
        suite="+".join(dict.fromkeys(task.suite for task in tasks)),
        protocol=spec.protocol,
        seed=spec.seed,
        precision=fitter.precision,
        model=fitter.model,
        checkpoints=tuple(fitter.checkpoints),
        tasks=records,
        notices=tuple(dict.fromkeys(notices)),
        scores=tuple(fitter.scores),
        analyses=tuple(name for name in spec.analyses if name not in skipped),
        erasure=fitter.erasure,
        how_read=tuple(dict.fromkeys(line for task in tasks for line in task.how_read)),
        details=fitter.details,
        probes=_fitted_probes(plan, fitter),
        erasers=fitter.erasers,
    )
    return replace(report, best_layers=best_layers(report))


def _fitted_probes(plan: Plan, fitter: Fitter) -> dict[tuple[str, str], FittedProbe]:
    model, tasks = fitter.model, {encoded.task.id: encoded for encoded in plan.tasks}
    origin = partial(
        ProbeOrigin,
        model=model.name,
        identity="" if model.fingerprint_of == "used-vectors" else model.fingerprint,
        language=plan.language.code,
        pooling=plan.spec.pooling,
        precision=fitter.precision if fitter.precision == "bfloat16" else "float32",
        chat_template="yes" if plan.spec.chat_template else "",
    )
    return {
        (task, layer): FittedProbe.of(
            probe, tasks[task].classes, origin(task, layer, tasks[task].task.input_type.value)
        )
        for (task, layer), probe in fitter.probes.items()
    }


def _few_groups(tasks: Sequence[TaskRecord]) -> list[Notice]:
    text = (
        "The test rows of {} come from only {} of its groups, so its interval is "
        "wide. For a firmer verdict, test on {} or more."
    )
    return [
        Notice("few-groups", text.format(task.name, count, FEWEST_GROUPS))
        for task in tasks
        if task.seen_sentences is None
        and 0 < (count := len(set(task.sentences or ()))) < FEWEST_GROUPS
    ]


def _wrong_language(language: Language, scores: Sequence[Score]) -> list[Notice]:
    if (
        not scores
        or (coverage := fmean(each.coverage for each in scores)) >= WRONG_LANGUAGE_COVERAGE
    ):
        return []
    text = (
        f"The model knows the words of only {coverage:.1%} of the test rows. The language may "
        f"be wrong: is this a model of {language.name}? These scores say little about it."
    )
    return [Notice("low-coverage", text)]
