"""Who may read what of a run.

Anyone with the link reads the numbers, and the text that the run's page declares public. All other
text is for the owner, until the owner shares it.
"""

import json
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from ninja.errors import HttpError

from linspector_web.jobs.job import Json
from linspector_web.models import Detail, Run
from linspector_web.runs.page import ResultPage, page_of
from linspector_web.security.owners import owner_of
from linspector_web.security.refusals import is_from_page
from probing_data.remedies import in_page


@dataclass(frozen=True)
class VisibleRun:
    """A run, as one request may see it."""

    run: Run
    owned: bool
    is_for_page: bool = False  # which has its own words for some remedies

    @classmethod
    def of(cls, request: HttpRequest, run_id: UUID) -> "VisibleRun":
        run = Run.objects.defer("report").filter(pk=run_id).first()
        owned = run is not None and run.owner == owner_of(request)
        if run is None or not (owned or run.lasting) or run.kind == "study.transfer":
            raise Http404
        return cls(run, owned, is_from_page(request))

    @property
    def sees_text(self) -> bool:
        return self.owned or self.run.shares_text

    @property
    def error(self) -> str:
        """A failure may quote a line of an upload, so only the owner reads it."""
        if not self.owned:
            return self.run.error and "The run failed. Its owner can see why."
        if not self.is_for_page:
            return self.run.error
        if self.question and self.question["needed"]:
            return f"{self.question['table']}: {self.question['problem']}"
        return in_page(self.run.error)

    @property
    def question(self) -> Json | None:
        return self.run.question if self.owned else None

    @property
    def page(self) -> ResultPage[Any] | None:
        """A step has none, and only its owner can find it."""
        return page_of(self.run.kind) if self.run.lasting else None

    def report(self) -> Json:
        report: Json = self.run.report or {}
        if not (page := self.page):
            return report
        report = page.migrate(report)
        if self.sees_text:
            return page.for_owner(report, lambda name: json.loads(self.detail(name).json))
        return dict(page.for_link_holder(report))

    def result(self) -> Any:
        """The report of a lasting run as its page loads it, under the run's present name."""
        page = page_of(self.run.kind)
        return page.named(page.load(self.report()), self.run.name)

    def partial(self, pieces: list[Json]) -> list[Json]:
        if self.sees_text or not (page := self.page):
            return pieces
        return list(page.partial_for_link_holder(pieces))

    def details(self) -> QuerySet[Detail]:
        return self.run.details.all() if self.sees_text else self.run.details.filter(private=False)

    def detail(self, name: str) -> Detail:
        detail = self.run.detail(name) if name.isprintable() else None
        if detail is None:
            raise Http404
        if detail.private and not self.sees_text:
            raise HttpError(
                403, "This quotes its owner's own text, which the owner has not shared."
            )
        return detail
