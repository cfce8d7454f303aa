"""How a probe's answers are scored. A metric is one module of this package, with a `METRIC`."""

import pkgutil
from functools import cache
from importlib import import_module

from probing.arrays import Floats
from probing.metrics.base import Metric
from probing.probes.examples import EncodedTask
from probing.probes.linear import Probe, features_of


@cache
def metrics() -> dict[str, Metric]:
    modules = (import_module(each.name) for each in pkgutil.iter_modules(__path__, f"{__name__}."))
    return {each.METRIC.name: each.METRIC for each in modules if hasattr(each, "METRIC")}


def metric_of(task: EncodedTask) -> Metric:
    return next(
        metric for metric in metrics().values() if metric.label_type == task.task.label_type
    )


def value_on_test(probe: Probe, vectors: Floats, task: EncodedTask) -> float:
    return metric_of(task).of(probe.logits(features_of(vectors, task.test)), task.test.labels)
