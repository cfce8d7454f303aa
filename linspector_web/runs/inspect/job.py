"""Say what a model is and which layers it has, and check its checkpoints."""

from contextlib import ExitStack
from dataclasses import dataclass

from linspector_web.jobs.job import Job
from linspector_web.runs.inspect import InspectRequest
from linspector_web.runs.model_files import checkpoints_of, model_of
from probing.pipeline.checkpoints import open_checkpoints
from probing.sources import SeveralModelsError, open_source
from probing.sources.base import Layer
from probing.spec import Options
from probing.units.checks import check_classifier


@dataclass(frozen=True)
class OneModel:
    name: str
    format: str
    layers: list[Layer]
    saved_checkpoints: list[str]
    checkpoints: list[str]


@dataclass(frozen=True)
class SeveralModels:
    members: list[str]


def run(request: InspectRequest, job: Job) -> OneModel | SeveralModels:
    options = Options(member=request.member)
    job.progress("Looking inside the model", 0.2)
    with ExitStack() as cleanup:
        try:
            source = open_source(model_of(request, job, options), options, cleanup)
        except SeveralModelsError as error:
            return SeveralModels(list(error.members))
        if request.use == "classifier":
            check_classifier(source)
        elif request.use == "language-model":
            source.check_head()
        source.check()
        checkpoints = open_checkpoints(source, checkpoints_of(request, job), options, cleanup)
        for each in checkpoints.values() if request.use == "language-model" else ():
            each.check_head()
        return OneModel(
            source.name,
            source.format,
            list(source.layers),
            list(source.saved_checkpoints),
            list(checkpoints),
        )
