"""A study has no job of its own. worker/studies/ carries it out as runs, which are its parts:

check/      plans the study, or an addition to it, and names all that is wrong
(probe)     a cell: one model in one language
transfer/   one model's transfer, once its cells have ended
gather/     makes the result from the cells' reports, again and again as they end
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Any
from uuid import UUID

from pydantic_core import to_jsonable_python

from linspector_web.jobs.job import Files, Json
from linspector_web.runs.probe import ProbeRequest
from linspector_web.runs.requests import About, Names, OnOwnTasks, TaskChoice
from linspector_web.runs.study.inputs import Addition, StudyModel
from probing.spec import RunSpec
from probing.studies.paths import in_language
from probing_data.errors import InputError
from probing_data.options import option

MAX_RUNS = 1000


@dataclass(frozen=True, kw_only=True)
class StudyRequest(RunSpec, Addition, OnOwnTasks):
    """Probe several models in several languages, and rank them. Or gather finished `runs`."""

    lasting = waits = True
    transfer: Annotated[bool, About("Also test each language's probes in the others.")] = False
    # Each cell has its own.
    model: Any = option(None, "", local=True)
    language: str = option("", "", local=True)

    def check(self) -> None:
        if self.suite.lower() == "blimp":
            raise InputError(
                "This site makes no study of minimal pairs. Use the command on your own machine.",
                option="suite",
            )
        if not (self.models or self.runs):
            raise InputError("Give the study's models, or finished runs.", option="models")
        if self.models and not self.languages:
            raise InputError("Give the study's languages.", option="languages")
        if self.transfer and not self.models:
            raise InputError(
                "Transfer needs the models, and finished runs have none.", option="transfer"
            )
        check_size(len(self.models) * len(self.languages) + len(self.runs))
        super().check()

    def can_use_sifted(self, choice: TaskChoice) -> bool:
        return True  # each cell is asked, once it is planned

    def title(self, files: Files, run_names: Mapping[UUID, str]) -> str:
        return "Study"

    def cell(self, model: StudyModel, language: str, tasks: Names = ()) -> ProbeRequest:
        """The run of one of its models in the language with this code."""
        shared = {each.name for each in fields(ProbeRequest)} & vars(self).keys()
        own: dict[str, Any] = {
            "model": model.in_language(language),
            "member": in_language(model.member or self.member, language),
            "language": language,
            "tasks": tasks,
        }
        for each in self.tasks_by_language:
            if each.language == language:
                own |= {"task_uploads": each.uploads, "task_names": each.names}
        return ProbeRequest(**{name: getattr(self, name) for name in shared} | own)


def check_size(runs: int) -> None:
    if runs > MAX_RUNS:
        raise InputError(
            f"The study would have {runs:,} runs, one for each model and language, and this site's "
            f"limit is {MAX_RUNS:,}. Divide it, or use the command on your own machine."
        )


def parameters_of(request: Any) -> Json:
    """What `parse_request` takes."""
    parameters: Json = to_jsonable_python(asdict(request))
    return parameters


REQUEST = StudyRequest
