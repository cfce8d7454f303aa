from dataclasses import dataclass, field
from typing import Any

from linspector_web.runs.pair_requests import OnLanguageModel, OnPairs
from linspector_web.runs.requests import Model, Names, Uploads
from probing.causal.spec import InterventionSpec


@dataclass(frozen=True, kw_only=True)
class InterveneRequest(OnPairs, InterventionSpec, OnLanguageModel):
    """Test at each layer whether a model uses a subject's number, person or gender."""

    model: Model  # in place of the spec's path
    # A direction is for Python alone, and a sweep has no checkpoints.
    direction: Any = field(default=None, init=False)
    towards: str | None = field(default=None, init=False)
    checkpoints: Uploads = field(default=(), init=False)
    revisions: Names = field(default=(), init=False)
    saved_checkpoints: Names | None = field(default=None, init=False)


REQUEST = InterveneRequest
