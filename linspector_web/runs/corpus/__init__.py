from dataclasses import dataclass, field
from typing import Annotated, Literal
from uuid import UUID

from linspector_web.runs.requests import About, OnCorpus


@dataclass(frozen=True, kw_only=True)
class CorpusRequest(OnCorpus):
    """Read a corpus and describe it, so that a fault shows while the uploads are still unused."""

    corpus: UUID = field()  # without the default that it would inherit
    use: Annotated[Literal["training"] | None, About("Refuse what `textcnn` would.")] = None


REQUEST = CorpusRequest
