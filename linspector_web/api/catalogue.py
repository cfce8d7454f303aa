"""What can be asked of this server."""

from dataclasses import asdict

from django.conf import settings
from django.http import HttpRequest
from ninja import Field, Router, Schema

from linspector_web.api.answers import refusals
from probing.hub_policy import hub_patterns
from probing_data.catalogue import languages, task_kind
from probing_data.minimal_pairs.blimp import blimp_tasks
from probing_data.suites import SUITES
from probing_data.suites.base import Suite

router = Router()


class TaskKind(Schema):
    id: str
    name: str
    question: str
    examples: list[str]


class SuiteOffer(Schema):
    summary: str
    tasks: dict[str, list[str]] = Field(description="By language code.")
    ready: list[str] = Field(description="The languages that need no download.")


class Catalogue(Schema):
    languages: dict[str, str] = Field(description="Names by code.")
    tasks: dict[str, TaskKind]
    suites: dict[str, SuiteOffer]
    blimp: dict[str, str] = Field(description="The phenomenon of each of BLiMP's sets.")
    hub_names: bool = Field(description="Whether models can be named instead of uploaded.")
    max_upload_bytes: int


@router.get("/catalogue", auth=None, response={200: Catalogue, **refusals()})
def catalogue(request: HttpRequest) -> Catalogue:
    """The languages, tasks and suites."""
    suites = {suite.id: _offer(suite) for suite in SUITES.values()}
    tasks = {task for suite in suites.values() for each in suite.tasks.values() for task in each}
    return Catalogue(
        languages={language.code: language.name for language in languages()},
        tasks={task: TaskKind(**asdict(task_kind(task))) for task in sorted(tasks)},
        suites=suites,
        blimp=blimp_tasks(),
        hub_names=bool(hub_patterns()),
        max_upload_bytes=settings.MAX_UPLOAD_BYTES,
    )


def _offer(suite: Suite) -> SuiteOffer:
    offers = suite.offers()
    ready = [code for code in offers if all(suite.is_ready(code, task) for task in offers[code])]
    return SuiteOffer(summary=suite.summary, tasks=offers, ready=ready)
