"""From the checkpoints that a request names to what the engine opens."""

from pathlib import PurePosixPath
from typing import Any

from linspector_web.jobs.job import Job
from probing.sources.io.training_run import SavedCheckpoint, names_a_step

OF_A_SAVED_MODEL = ("config.json", ".index.json", "trainer_state.json")


def checkpoints_of(job: Job) -> list[Any]:
    given = job.parameters
    folder = job.folder(given["checkpoints"], taken=_names_of_model(job))
    checkpoints: list[Any] = [folder / name for name in uploaded_checkpoints(job)]
    checkpoints += map(SavedCheckpoint, saved_names(job))
    if given["revisions"]:
        from probing.sources.hub import Revision

        checkpoints += [Revision(name) for name in given["revisions"]]
    return checkpoints


def saved_names(job: Job) -> list[str]:
    return job.parameters.get("saved_checkpoints") or []


def uploaded_checkpoints(job: Job) -> list[str]:
    """Each upload is a checkpoint, but the files of a saved model's folder are one together."""
    names = job.names(job.parameters["checkpoints"], taken=_names_of_model(job))
    paths = [PurePosixPath(name) for name in names]
    models = {path.parent for path in paths if path.name.endswith(OF_A_SAVED_MODEL)}

    def checkpoint(path: PurePosixPath) -> PurePosixPath:
        around = [folder for folder in path.parents if folder in models]
        steps = [folder for folder in around if names_a_step(folder.name)]
        return steps[0] if steps else around[-1] if around else path

    return list(dict.fromkeys(str(checkpoint(path)) for path in paths))


def _names_of_model(job: Job) -> list[str]:
    return job.names(job.parameters["model"]["uploads"])
