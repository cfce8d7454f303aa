"""Explain a model's units, and keep what the page needs after the text is deleted."""

import base64
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linspector_web.jobs.job import Job, Json
from linspector_web.runs.corpus.job import corpora_of
from linspector_web.runs.model_files import model_of
from linspector_web.runs.page import public
from linspector_web.runs.units import UnitsRequest
from probing.spec import Options
from probing.units.explain import explain_units
from probing.units.explanation import ExplainedSet, Explanation
from probing_data.cores import cores
from probing_data.progress import portion

QUOTED = ("text", "before", "after")
MAX_PAIRS = 2048**2  # lower than the command's, because every unit's graph is stored for good
STEPS = 255  # of a stored activation, between its unit's lowest and highest
PUBLIC_UNIT = public("top", twin=public())  # once its labels are numbers


@dataclass(frozen=True)
class ExplainedUnits:
    explanation: Json  # as `store_details` leaves it
    has_private_text: bool

    def to_dict(self) -> Json:
        rest = {name: value for name, value in vars(self).items() if name != "explanation"}
        return self.explanation | rest


def run(request: UnitsRequest, job: Job) -> ExplainedUnits:
    corpus, test = corpora_of(request, job)
    explanation = explain_units(
        model_of(request, job, Options(language=request.language, pooling=request.pooling)),
        corpus,
        test=test,
        columns=request,
        language=request.language,
        task=request.task,
        suite=request.suite,
        task_dirs=[job.folder(request.own_task, "task")] if request.own_task else [],
        layers=request.layers,
        thresholds=request.thresholds,
        seed=request.seed,
        member=request.member,
        pooling=request.pooling,
        max_pairs=MAX_PAIRS,
        progress=portion(job.progress, 0, 0.95),
    )
    if request.model.uploads:
        job.rename(explanation.about["model"]["name"])
    private = bool(corpus or request.own_task)
    stored = store_details(job, explanation, private=private)
    return ExplainedUnits(stored, private)


def store_details(job: Job, explanation: Explanation, *, private: bool) -> Json:
    """Returns the explanation without `private` quotes, which only the details `text-N` hold."""
    job.progress("Storing the activation graphs", 0.98)
    report = explanation.to_dict()
    places = {label: place for place, label in enumerate(explanation.labels)}
    for number, (explained, each) in enumerate(zip(explanation.sets, report["sets"], strict=True)):
        quotes = [[_part(entry, QUOTED) for entry in unit["top"]] for unit in each["units"]]
        job.detail(f"text-{number}", {"units": quotes}, private=private)
        if private:
            for unit in each["units"]:
                unit["top"] = [_part(entry, entry.keys() - QUOTED) for entry in unit["top"]]
        units = [PUBLIC_UNIT(_numbered(unit, places)) for unit in each["units"]]
        for_page = {**_part(each, ("order", "bridge_list")), "units": units}
        thousandths = np.rint(1000 * explained.correlation).astype("<i2")
        job.detail(f"set-{number}", {**for_page, "r": _packed(thousandths)}, private=False)
        with ThreadPoolExecutor(cores()) as pool:  # the work is zlib's, which needs no interpreter
            halves = pool.map(partial(_graph_half, explained), range(len(units)))
            job.bulk_details((f"unit-{number}-{unit}", half) for unit, half in enumerate(halves))
    return report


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
