from dataclasses import dataclass, field
from uuid import UUID

from linspector_web.runs.requests import OnCorpus


@dataclass(frozen=True, kw_only=True)
class CorpusRequest(OnCorpus):
    """Read a corpus and describe it, so that a fault shows while the uploads are still unused."""

    corpus: UUID = field()  # without the default that it would inherit


REQUEST = CorpusRequest
