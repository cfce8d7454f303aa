"""What the API answers."""

from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Field, Schema

from linspector_web.models import Status


class Refusal(Schema):
    detail: str = Field(description="The cause and the remedy, fit to show to a person.")
    field: str | None = Field(None, description="The request's field at fault, if it is known.")


def refusals(*statuses: int) -> dict[int, Any]:
    """An operation's own refusals, and those that any request can meet."""
    return dict.fromkeys((*statuses, 400, 401, 403, 429, 503), Refusal)


class RunSummary(Schema):
    id: UUID
    kind: str
    name: str
    status: Status
    created: datetime


class Question(Schema):
    """A table can be read in several ways. Start the run again, with the columns' fields."""

    table: str
    problem: str
    header: list[str] | None
    rows: list[list[str]] = Field(description="The first ones.")
    needed: list[str] = Field(description="The roles that would settle it.")
    proposed: dict[str, int] = Field(description="By role, the likeliest column's number from 1.")


class RunState(RunSummary):
    url: str | None = Field(description="The page that anyone with the link can read.")
    owned: bool
    step: str = ""
    done: float = Field(0, description="From 0 to 1.")
    partial: list[dict[str, Any]] = Field([], description="Pieces of the result so far.")
    place_in_line: int | None = None
    worker_alive: bool = True
    error: str = ""
    question: Question | None = Field(None, description="Of a failed run, for its owner.")
    revision: int = Field(0, description="Of a study's result. It grows as that fills in.")


class CellState(Schema):
    number: int = Field(description="Its place in the report's `runs`.")
    model: str
    language: str
    tasks: list[str]
    status: Status
    run: UUID
