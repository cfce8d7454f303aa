"""Explain a model's units, and keep what the page needs after the text is deleted."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linspector_web.jobs.corpus import corpora_of
from linspector_web.jobs.job import Job
from linspector_web.jobs.model import model_of
from probing.spec import Options
from probing.units.counts import Thresholds
from probing.units.explain import explain_units
from probing.units.explanation import ExplainedSet, Explanation
from probing_data.progress import portion

PASSED_ON = ("language", "task", "suite", "layers", "seed", "member", "pooling")
QUOTED = ("text", "before", "after")
MAX_PAIRS = 2048**2  # lower than the command's, because every unit's graph is stored for good
STEPS = 255  # of a stored activation, between its unit's lowest and highest


def run(job: Job) -> dict[str, Any]:
    given = job.parameters
    corpus, test = corpora_of(job) if given["corpus"] else (None, None)
    explanation = explain_units(
        model_of(job, Options(pooling=given["pooling"])),
        corpus,
        test=test,
        task_dirs=[job.folder(given["own_task"], "task")] if given["own_task"] else [],
        thresholds=thresholds_of(job),
        max_pairs=MAX_PAIRS,
        progress=portion(job.progress, 0, 0.95),
        **{name: given[name] for name in PASSED_ON},
    )
    return publish(job, explanation, private=bool(corpus or given["own_task"]))


def thresholds_of(job: Job) -> Thresholds:
    given = job.parameters
    return Thresholds(given["apart"], given["linked"], tuple(given["levels"]))


def publish(job: Job, explanation: Explanation, *, private: bool) -> dict[str, Any]:
    """Stores the details and returns the report. Only the details `text-N` quote private text."""
    job.progress("Storing the activation graphs", 0.98)
    report = explanation.to_dict()
    places = {label: place for place, label in enumerate(explanation.labels)}
    for number, (explained, each) in enumerate(zip(explanation.sets, report["sets"], strict=True)):
        quotes = [[_part(entry, QUOTED) for entry in unit["top"]] for unit in each["units"]]
        job.detail(f"text-{number}", {"units": quotes}, private=private)
        if private:
            for unit in each["units"]:
                unit["top"] = [_part(entry, entry.keys() - QUOTED) for entry in unit["top"]]
        units = [_numbered(unit, places) for unit in each["units"]]
        for_page = {**_part(each, ("order", "bridge_list")), "units": units}
        thousandths = np.rint(1000 * explained.correlation).astype("<i2")
        job.detail(f"set-{number}", {**for_page, "r": _packed(thousandths)}, private=False)
        for unit in range(len(units)):
            job.detail(f"unit-{number}-{unit}", _graph_half(explained, unit), private=False)
    return {**report, "has_private_text": private}


def _numbered(unit: dict[str, Any], places: dict[str, int]) -> dict[str, Any]:
    """With labels by their place, since what they are called depends on who reads the report."""
    top = [
        {
            "activation": entry["activation"],
            "sentences": [(places[label], rows) for label, rows in entry["sentences"].items()],
        }
        for entry in unit["top"]
    ]
    return {**unit, "label": places[unit["label"]], "top": top}


def _part(whole: dict[str, Any], keys: Any) -> dict[str, Any]:
    return {key: value for key, value in whole.items() if key in keys}


def _graph_half(explained: ExplainedSet, unit: int) -> dict[str, Any]:
    """A unit's values on the n-grams of all graphs of its set, so that any two make a graph."""
    values = explained.kept.values[unit]
    low = float(values.min()) if len(values) else 0.0
    step = (float(values.max(initial=low)) - low) / STEPS
    return {
        "low": low,
        "step": step,
        "values": _packed(np.rint((values - low) / (step or 1)).astype(np.uint8)),
        "ranking": _packed(explained.kept.ranking(unit).astype("<u4")),
    }


def _packed(array: NDArray[Any]) -> str:
    # Runs of zeros and a short code for each byte are all there is to gain, and they are quick.
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    return base64.b64encode(packer.compress(array.tobytes()) + packer.flush()).decode()
