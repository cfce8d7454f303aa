from dataclasses import dataclass
from typing import Annotated, Literal

from linspector_web.runs.requests import About, OnModel


@dataclass(frozen=True, kw_only=True)
class InspectRequest(OnModel):
    """List a model's layers, and check its checkpoints."""

    use: Annotated[
        Literal["classifier", "language-model"] | None, About("Refuse a model that is not one.")
    ] = None


REQUEST = InspectRequest
