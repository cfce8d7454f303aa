"""A trained TextCNN's page: its training, above the explanation of its kernels."""

from typing import Any

from linspector_web.pages.results import units


def context(report: dict[str, Any]) -> dict[str, Any]:
    page, training = units.context(report), report["training"]
    page["page_data"]["training"] = {key: training[key] for key in ("curve", "best_epoch")}
    return {**page, "training": training}
