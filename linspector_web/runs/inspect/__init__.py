from dataclasses import dataclass

from linspector_web.runs.requests import OnModel


@dataclass(frozen=True, kw_only=True)
class InspectRequest(OnModel):
    """List a model's layers, and check its checkpoints."""


REQUEST = InspectRequest
