"""Test each language's probes in the others. Probes and vectors come from the study's store."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp

from linspector_web.jobs.job import Job
from linspector_web.runs.probe.job import spec_of
from linspector_web.runs.study.transfer import TransferRequest
from linspector_web.runs.tasks.job import own_tasks_of
from probing.studies.plan import PlannedRun
from probing.studies.schema import Transfer
from probing.studies.transfer import transfer_of


@dataclass(frozen=True)
class Transferred:
    entries: tuple[Transfer, ...]


def run(request: TransferRequest, job: Job) -> Transferred:
    runs = []
    for place, cell in zip(request.places, request.cells, strict=True):
        if place.language not in request.failed:
            alone = replace(job, scratch=Path(mkdtemp(dir=job.scratch)))
            spec = spec_of(cell, alone, own_tasks_of(cell, alone))
            runs.append(PlannedRun(place.model, place.language, place.tasks, spec, place.renamed))
    return Transferred(transfer_of(runs, job.progress))
