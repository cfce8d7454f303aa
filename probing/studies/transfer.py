"""One model's probes from each language, on the test rows of every other."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import numpy as np

from probing.arrays import Floats
from probing.metrics import metric_of
from probing.pipeline.kept import KeptModel
from probing.pipeline.plan import Plan, plan_run
from probing.pipeline.run import carry_out, extraction_of
from probing.pipeline.stored_runs import report_key
from probing.probes.examples import EncodedTask
from probing.probes.fitted import FittedProbe
from probing.probes.linear import features_of
from probing.report import Report
from probing.schema import FINAL
from probing.spec import RunSpec
from probing.store import key_of
from probing.studies.plan import PlannedRun
from probing.studies.schema import Transfer
from probing_data.progress import Progress, portion, silent


def transfer_of(
    runs: Sequence[PlannedRun],
    progress: Progress = silent,
    *,
    reports: Mapping[str, Report] | None = None,
    kept: KeptModel | None = None,
) -> tuple[Transfer, ...]:
    """The `runs` are those of one model. What they have stored is not computed again.

    reports: Their reports by language, with probes, if the caller has them.
    kept: Holds the model, if the caller has it loaded.
    """
    found, kept, step = dict(reports or {}), kept or KeptModel(), 0.5 / max(len(runs), 1)
    for number, run in enumerate(runs):
        if run.language not in found:
            with ExitStack() as cleanup:
                part = portion(progress, number * step, (number + 1) * step)
                report = carry_out(_plan(run, cleanup), part, kept=kept)
            found[run.language] = with_best_probes(report)
    probes = [
        (run.renamed.get(task, task), found[run.language].probe(task))
        for run in runs
        for task in found[run.language].select()
    ]
    of_probes = hashlib.sha256()
    for task, probe in probes:
        of_probes.update(f"{task} {probe}".encode())
        of_probes.update(probe.weights.tobytes() + probe.bias.tobytes())
    entries: list[Transfer] = []
    for number, run in enumerate(runs):
        progress(f"Transfer of {run.model}: to {run.language}", 0.5 + number * step)
        with ExitStack() as cleanup:
            plan = _plan(run, cleanup)
            kept.take(plan.sources[FINAL])
            key = key_of("transfer", run.model, report_key(plan), of_probes.hexdigest())
            test = partial(_test_in, plan, found[run.language], run, probes)
            entries += plan.store.remember(key, test)
    return tuple(entries)


def _plan(run: PlannedRun, cleanup: ExitStack) -> Plan:
    assert isinstance(run.spec, RunSpec)  # a study of minimal pairs has no transfer
    return plan_run(run.spec, cleanup, silent)


def with_best_probes(report: Report) -> Report:
    """Without what a study has no use for, since it holds hundreds of reports."""
    probes = {(task, score.layer): report.probe(task) for task, score in report.select().items()}
    return replace(report, probes=probes, details={}, erasers={})


def _test_in(
    plan: Plan, report: Report, run: PlannedRun, probes: Sequence[tuple[str, FittedProbe]]
) -> tuple[Transfer, ...]:
    # Should the store have dropped a network's vectors, only these are extracted again.
    if report.model.pooling and any(score.coverage for score in report.scores):
        plan = _with_test_targets(plan)
    scored = [each for each in plan.tasks if each.task.id in report.select()]
    tasks = {run.renamed.get(each.task.id, each.task.id): each for each in scored}
    usable = [
        (probe, task)
        for name, probe in probes
        if (task := tasks.get(name)) and _fits(probe, task, report)
    ]
    if not usable:
        return ()
    layers = [layer for layer in plan.layers if any(probe.layer == layer for probe, _ in usable)]
    vectors = extraction_of(plan, layers, report.precision).vectors
    entries = (_apply(probe, vectors[probe.layer], task, report, run) for probe, task in usable)
    return tuple(filter(None, entries))


def _with_test_targets(plan: Plan) -> Plan:
    used = np.unique(np.concatenate([task.test.targets.ravel() for task in plan.tasks]))
    tasks = [
        replace(task, test=replace(task.test, targets=np.searchsorted(used, task.test.targets)))
        for task in plan.tasks
    ]
    return replace(plan, tasks=tasks, targets=[plan.targets[row] for row in used])


def _fits(probe: FittedProbe, task: EncodedTask, report: Report) -> bool:
    input_type = task.task.input_type
    width = report.model.layers.get(probe.layer, 0) * input_type.spans
    ours = probe.origin.input_type, probe.weights.shape[1], bool(probe.labels)
    return ours == (input_type.value, width, task.has_classes)


def _apply(
    probe: FittedProbe, vectors: Floats, task: EncodedTask, report: Report, run: PlannedRun
) -> Transfer | None:
    """None if the two languages share fewer than two labels."""
    metric, own = metric_of(task), report.probe(task.task.id)
    if probe is own:  # the cell itself, which counts labels that training lacks as errors
        score = report.score(task.task.id)
        value, interval, majority = score.value, score.interval, score.majority
        rows, shared = len(task.test), task.classes
    else:
        outputs = probe.outputs(features_of(vectors, task.test)).T.astype(np.float32)
        constant = np.tile(task.perfect_outputs.mean(axis=1, keepdims=True), len(task.test))
        labels, tested = task.test.labels, np.ones(len(task.test), bool)
        if shared := [label for label in task.classes if label in probe.labels]:
            theirs = [task.classes.index(label) for label in shared]
            outputs = outputs[[probe.labels.index(label) for label in shared]]
            constant, tested = constant[theirs], np.isin(labels, theirs)
            labels = np.searchsorted(theirs, labels)
        if task.has_classes and (len(shared) < 2 or not tested.any()):
            return None
        outcomes = metric.outcomes(outputs[:, tested], labels[tested])
        groups = None if task.test.groups is None else task.test.groups[tested]
        value, rows = metric.value(outcomes), len(outcomes)
        interval = metric.cautious_interval(outcomes, groups, report.seed)
        majority = metric.of(constant[:, tested], labels[tested])
    return Transfer(
        model=run.model,
        task=run.renamed.get(task.task.id, task.task.id),
        layer=probe.layer,
        train_language=probe.origin.language,
        test_language=report.language,
        metric=metric.name,
        value=value,
        interval=interval,
        majority=majority,
        rows=rows,
        classes=len(shared),
        same_model=probe.origin.identity == own.origin.identity,
    )
