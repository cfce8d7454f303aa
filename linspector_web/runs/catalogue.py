"""Finding the types of run, and turning JSON into their requests."""

import operator
import pkgutil
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache, reduce
from importlib import import_module
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model

from linspector_web import runs
from linspector_web.jobs.job import Json
from linspector_web.runs.requests import RunRequest
from probing_data.errors import InputError

Request = TypeVar("Request", bound=RunRequest)
Text = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
MAX_UPLOADS, MAX_NAMES = 200, 1000  # in one field


_adapter: Callable[..., TypeAdapter[Any]] = cache(TypeAdapter)


class Strict(BaseModel):
    # No silent typing slips.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


@cache
def request_types() -> dict[str, type[RunRequest]]:
    """By kind. That of a package inside another is as in study.plan."""
    found = pkgutil.walk_packages(runs.__path__, prefix := f"{runs.__name__}.")
    kinds = [each.name.removeprefix(prefix) for each in found if each.ispkg]
    return {kind: import_module(f"{runs.__name__}.{kind}").REQUEST for kind in kinds}


def job_of(kind: str) -> str:
    """The name of its module, which only a child process imports."""
    return f"{runs.__name__}.{kind}.job"


def parse_request(request_type: type[Request], parameters: Json) -> Request:
    """From what the API took, in this version or in one that lacked some of the fields."""
    try:
        return cast(Request, _adapter(request_type).validate_python(parameters))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault.get("ctx", {}).get("error", fault["msg"])
        raise InputError(str(cause), option=getattr(cause, "option", None)) from error


def any_request() -> Any:
    """The schema of a request of any kind."""
    schemas = [schema_of(it, kind) for kind, it in request_types().items() if not it.internal]
    return Annotated[reduce(operator.or_, schemas), Field(discriminator="kind")]


def schema_of(record: type, kind: str | None = None) -> type[BaseModel]:
    """The API's form of a dataclass: with limits on sizes, and without the `local` options."""
    taken: dict[str, Any] = {"kind": (Literal[kind], ...)} if kind else {}
    for each in filter(operator.attrgetter("init"), fields(record)):
        annotation, default = _limited(each.type), each.default
        if option := each.metadata.get("option"):
            if option.local:
                continue
            annotation = Annotated[annotation, Field(description=option.help)]
        default = list(default) if isinstance(default, tuple) else default
        taken[each.name] = (annotation, ... if default is MISSING else default)
    name = record.__name__.removesuffix("Request")
    return create_model(name, __base__=Strict, __doc__=record.__doc__, **taken)


@cache
def _part(record: type) -> type[BaseModel]:
    """One schema, however many requests hold it."""
    return schema_of(record)


def _limited(annotation: Any) -> Any:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        keywords = {name: value for about in parts[1:] for name, value in about.keywords.items()}
        return Annotated[_limited(parts[0]), Field(**keywords)]
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(_limited, parts))
    if origin is tuple:
        items: Any = _limited(parts[0])
        most = MAX_UPLOADS if parts[0] is UUID else MAX_NAMES
        return Annotated[list[items], Field(max_length=most)]
    if isinstance(annotation, type) and is_dataclass(annotation):
        return _part(annotation)
    return {str: Text, int: Annotated[int, Field(ge=0, lt=2**31)]}.get(annotation, annotation)
