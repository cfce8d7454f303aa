"""A study has no job of its own. worker/studies/ carries it out as runs, which are its parts:

check/      plans the study, or an addition to it, and names all that is wrong
(a cell)    a `probe` or `pairs` run: one model in one language
transfer/   one model's transfer, once its cells have ended
gather/     makes the result from the cells' reports, again and again as they end
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Any
from uuid import UUID

from pydantic_core import to_jsonable_python

from linspector_web.jobs.job import Files, Json
from linspector_web.runs.pairs import PairsRequest
from linspector_web.runs.probe import ProbeRequest
from linspector_web.runs.requests import About, Names, OnOwnTasks, TaskChoice, Uploads
from linspector_web.runs.study.inputs import Addition, StudyModel
from probing.minimal_pairs.spec import PairsSpec
from probing.spec import RunSpec
from probing.studies.paths import LANGUAGE, in_language
from probing.studies.spec import StudySpec
from probing_data.errors import InputError
from probing_data.minimal_pairs.blimp import BLIMP
from probing_data.minimal_pairs.columns import PairColumns
from probing_data.minimal_pairs.pair import Feature
from probing_data.options import option

MAX_RUNS = 1000
CellRequest = ProbeRequest | PairsRequest


@dataclass(frozen=True, kw_only=True)
class StudyRequest(RunSpec, PairColumns, Addition, OnOwnTasks):
    """Probe several models in several languages, and rank them. Or gather finished `runs`."""

    lasting = waits = True
    transfer: Annotated[bool, About("Also test each language's probes in the others.")] = False
    pairs: Annotated[bool, About("Own tasks are minimal pairs, as the suite blimp is.")] = False
    features: tuple[Feature, ...] = PairsSpec.like("features")
    # Each cell has its own.
    model: Any = option(None, "", local=True)
    language: str = option("", "", local=True)

    @property
    def is_of_pairs(self) -> bool:
        return self.pairs or self.suite.lower() == BLIMP

    def check(self) -> None:
        if self.pairs and not self.has_own_tasks:
            raise InputError("There are no pairs. Upload a table or a treebank.", option="pairs")
        self.study_spec()  # which refuses the options of the other kind
        if not (self.models or self.runs):
            raise InputError("Give the study's models, or finished runs.", option="models")
        if self.models and not self.languages and (self.has_own_tasks or not self.is_of_pairs):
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

    def study_spec(self) -> StudySpec:
        """With stand-ins for its models and files."""
        paths = [LANGUAGE if self.tasks_by_language else "own"] * self.has_own_tasks
        return StudySpec.of(
            models={model.name: model for model in self.models},
            languages=self.languages,
            transfer=self.transfer,
            **{"pairs" if self.is_of_pairs else "task_dirs": paths},
            **self.for_a_server(),
        )

    def own_files(self, language: str) -> tuple[Uploads, Names]:
        """The uploads of its own tasks or pairs in the language with this code, and their names."""
        found = (each for each in self.tasks_by_language if each.language == language)
        return next(((it.uploads, it.names) for it in found), (self.task_uploads, self.task_names))

    def cell(
        self, model: StudyModel, language: str, planned: RunSpec | PairsSpec | None = None
    ) -> CellRequest:
        """The run of one of its models in a language. The plan chooses its tasks."""
        uploads, names = self.own_files(language)
        own: dict[str, Any] = {
            "model": model.in_language(language),
            "member": in_language(model.member or self.member, language),
            "language": language,
            "tasks": planned.tasks if planned else (),
        }
        if not self.is_of_pairs:
            shared = {each.name for each in fields(ProbeRequest)} & vars(self).keys()
            own |= {"task_uploads": uploads, "task_names": names}
            return ProbeRequest(**{name: getattr(self, name) for name in shared} | own)
        if isinstance(planned, PairsSpec):
            uploads = uploads if planned.pairs else ()
            own |= {"suite": planned.suite, "features": planned.features}
        return PairsRequest.from_options(self, **{"suite": None, "pairs": uploads} | own)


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
