from dataclasses import dataclass
from typing import Any

from linspector_web.jobs.job import MODELS, Content, Files
from linspector_web.runs.requests import Model, OnModel, TaskChoice, Uploads
from probing.spec import RunSpec
from probing_data.errors import InputError


@dataclass(frozen=True, kw_only=True)
class ProbeRequest(RunSpec, OnModel, TaskChoice):
    """Probe a model. The uploads are deleted when the run ends. The artifact is its probes."""

    lasting = True
    artifact = "probes.zip"
    # In place of the spec's paths.
    model: Model
    checkpoints: Uploads = ()

    def spec(self, **changes: Any) -> RunSpec:
        """`changes` must give the model and the checkpoints, which are only uploads' ids here."""
        return RunSpec.from_options(self, **changes)

    def check_model(self) -> None:
        if self.chat_template and (self.model.uploads or self.checkpoints):
            raise InputError(
                "A chat template is a program, and this site runs nothing that was uploaded. "
                "Give the model by its Hub name, or use the command on your own machine.",
                option="chat_template",
            )
        super().check_model()

    def queue(self, files: Files) -> str:
        """The job looks again when it has read the tasks, and moves on if they are too large."""
        contents = {files[upload].content for upload in self.model.uploads}
        vectors = contents & {Content.VECTORS, Content.ZIPPED_VECTORS}
        quick = (vectors or self.model.example) and not self.analyses
        return "vectors" if quick else MODELS


REQUEST = ProbeRequest
