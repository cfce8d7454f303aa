"""Say what a model is and which layers it has, and check its checkpoints."""

from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from linspector_web.jobs.checkpoints import checkpoints_of
from linspector_web.jobs.job import Job
from linspector_web.jobs.model import model_of
from probing.pipeline.checkpoints import open_checkpoints
from probing.sources import SeveralModelsError, open_source
from probing.spec import Options


def run(job: Job) -> dict[str, Any]:
    options = Options(member=job.parameters["member"])
    job.progress("Looking inside the model", 0.2)
    with ExitStack() as cleanup:
        try:
            source = open_source(model_of(job, options), options, cleanup)
        except SeveralModelsError as error:
            return {"members": error.members}
        checkpoints = checkpoints_of(job)
        return {
            "name": source.name,
            "format": source.format,
            "layers": [asdict(layer) for layer in source.layers],
            "saved_checkpoints": list(source.saved_checkpoints),
            "checkpoints": list(open_checkpoints(source, checkpoints, options, cleanup)),
        }
