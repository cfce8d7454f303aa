from dataclasses import dataclass
from typing import Annotated, Literal

from linspector_web.runs.pair_requests import OnPairSets
from linspector_web.runs.requests import About


@dataclass(frozen=True, kw_only=True)
class PairSetsRequest(OnPairSets):
    """Read, build or download minimal pairs, and describe them. The artifact is a table of all."""

    artifact = "pairs.tsv"
    use: Annotated[
        Literal["intervene"] | None, About("Give those that it would, for the first feature.")
    ] = None


REQUEST = PairSetsRequest
