from dataclasses import dataclass

from linspector_web.runs.pair_requests import OnLanguageModel, OnPairSets
from linspector_web.runs.requests import Model, Uploads
from probing.minimal_pairs.spec import PairsSpec


@dataclass(frozen=True, kw_only=True)
class PairsRequest(OnPairSets, PairsSpec, OnLanguageModel):
    """Score minimal pairs. The artifact is a table of them, with each sentence's score."""

    artifact = "pairs.tsv"
    # In place of the spec's paths.
    model: Model
    checkpoints: Uploads = ()


REQUEST = PairsRequest
