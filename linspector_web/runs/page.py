"""How a lasting run's result is shown, and which of its fields a link holder may read."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import is_dataclass, replace
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar, cast

from linspector_web.jobs.job import Json

Result = TypeVar("Result")
Filter: TypeAlias = Callable[[Any], Any]


def public(*names: str, **parts: Filter) -> Filter:
    """Declares what anyone may read of a record, or of each record in a list.

    The fields in `names` pass whole, and those in `parts` through filters of their own. Of the
    others only numbers pass. A list with text in it is emptied. Text is left out, and so is a
    mapping, whose keys are text: such a field needs a default.
    """

    def keep(record: Any) -> Any:
        if isinstance(record, list | tuple):
            return list(map(keep, record))
        if record is None:
            return None
        kept = {}
        for name, value in record.items():
            if name in parts:
                kept[name] = parts[name](value)
            elif name in names or not _holds_text(value):
                kept[name] = value
            elif isinstance(value, list | tuple):
                kept[name] = []
        return kept

    return keep


def _holds_text(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_holds_text, value))
    return isinstance(value, str | dict) and bool(value)


def public_notices(*, own_text: bool) -> Filter:
    """A notice quotes the tasks only in its examples, and never in its text."""
    return public("kind", "text") if own_text else public("kind", "text", "examples")


PUBLIC_MODEL = public(
    *("name", "format", "layers", "pooling", "sees_spelling"),
    *("fingerprint", "fingerprint_of", "revision"),
)


class RowLayer(NamedTuple):
    """Of a table with a row for each task and layer, where one layer shows at a time."""

    name: str
    is_best: bool


class ResultPage(ABC, Generic[Result]):
    template: str  # below templates/, or KIND/NAME.html for a file in the run's own package
    exportable = False  # its result is an `Exportable`

    @abstractmethod
    def load(self, report: Json) -> Result:
        """The job's result, from its JSON, which may lack the private fields."""

    @abstractmethod
    def context(self, result: Result) -> dict[str, Any]:
        """What the template is given."""

    def details(self, result: Result) -> dict[str, Json]:
        """What a job would store apart, by name, for a page that has no site to ask."""
        return {}

    def named(self, result: Result, name: str) -> Result:
        """`result` under its run's `name`, if it has a field for one, so that exports follow."""
        if is_dataclass(result) and hasattr(result, "name"):
            return cast(Result, replace(cast(Any, result), name=name))
        return result

    def migrate(self, report: Json) -> Json:
        """A stored report in the present format."""
        return report

    def for_owner(self, report: Json, detail: Callable[[str], Json]) -> Json:
        """With whatever belongs in it that is stored as a `detail`."""
        return report

    def for_link_holder(self, report: Json) -> Any:
        return public()(report)

    def partial_for_link_holder(self, pieces: list[Json]) -> Any:
        return public()(pieces)


def page_of(kind: str) -> ResultPage[Any]:
    page: ResultPage[Any] = import_module(f"{__package__}.{kind}.page").PAGE
    return page
