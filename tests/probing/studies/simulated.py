"""Reports whose outcomes a test chooses, with no model behind them."""

from itertools import product

import numpy as np

from probing import Report, Score
from probing.metrics import metrics
from probing.schema import FINAL, CheckpointRecord, ModelRecord, TaskRecord
from probing.studies.gather import RunResult, gather
from probing.studies.schema import Skipped, Transfer
from probing_data import SUITES, InputType, LabelType
from probing_data.catalogue import any_language, task_kinds


def report_of(model, language, outcomes, *, layers=1, groups=None, spells=False, **figures):
    """`outcomes` are each task's: flags, or a prediction and a label in each row."""
    names = [f"hidden.{number}" for number in range(layers)]
    tasks, scores = [], []
    for task, rows in outcomes.items():
        metric = metrics()["accuracy" if rows.ndim == 1 else "spearman"]
        sizes = {"train": 1, "dev": 1, "test": len(rows)}
        about = InputType.WORD, LabelType(metric.label_type), 2, sizes, 1.0
        tasks.append(
            TaskRecord(task, task, "published", f"{language} {task}", *about, sentences=groups)
        )
        value, packed = metric.value(rows), metric.pack(rows)
        for depth, layer in enumerate(names, 1):
            here = value * depth / layers  # so the last layer is the best
            numbers = here, metric.interval_around(here, len(rows)), here, 1.0, packed
            baselines = {"majority": 0.5 if rows.ndim == 1 else 0.0} | figures
            scores.append(Score(task, layer, FINAL, metric.name, *numbers, baselines))
    return Report(
        *("1.0", language, any_language(language).name, "published", "converged", 0, "float32"),
        ModelRecord(model, "vectors", model, dict.fromkeys(names, 8), None, tuple(names) * spells),
        (CheckpointRecord(FINAL, model, {}),),
        tuple(tasks),
        (),
        tuple(scores),
    )


def right(count, rows=1000):
    """The first `count` rows are right."""
    return np.arange(rows) < count


def large_reports(models=20, languages=28, tasks=16, layers=13):
    rng = np.random.default_rng(0)
    return [
        report_of(
            f"some-lab/multilingual-encoder-{number}",
            language,
            {task: rng.random(1000) < 0.45 + number / 50 for task in list(task_kinds())[:tasks]},
            layers=layers,
        )
        for number in range(models)
        for language in list(SUITES["published"].offers())[:languages]
    ]


def large_study(**sizes):
    return gather(large_reports(**sizes))


def uneven_study(models=("large", "small", "vectors")):
    """With a run that failed, one that is pending, a skipped task, and transfer."""
    tasks = {"de": ("case", "tense"), "fi": ("case", "tense"), "es": ("tense",), "ru": ("case",)}
    results, transfer = [], []
    for model, layers, count in zip(models, (13, 5, 1), (900, 897, 700), strict=True):
        for step, (language, own) in enumerate(tasks.items()):
            outcomes = {task: right(count - 30 * step - 20 * len(task)) for task in own}
            report = report_of(model, language, outcomes, layers=layers)
            results.append(RunResult(model, language, own, report))
        for train, test in product(("de", "fi"), repeat=2):
            value, is_one_model = 0.8 if train == test else 0.35, layers > 1 or train == test
            about = model, "case", "hidden.0", train, test, "accuracy"
            interval = value - 0.03, value + 0.03
            transfer.append(Transfer(*about, value, interval, 0.4, 900, 3, is_one_model))
    results[7] = RunResult(models[1], "ru", ("case",), error="It ran out of memory.")
    results[10] = RunResult(models[2], "es", ("tense",))
    skipped = Skipped("es", "case"), Skipped("ru", "tense")
    return gather(results, skipped=skipped, transfer=transfer)
