from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from linspector_web.jobs.job import Files
from linspector_web.runs.requests import About, Member, OnUnits, Uploads
from probing.textcnn.settings import LIMITS, Settings
from probing_data.errors import InputError


def _about(setting: str, description: str) -> About:
    least, most = LIMITS[setting]
    return About(description, ge=least, le=most)


@dataclass(frozen=True, kw_only=True)
class TextCnnRequest(OnUnits):
    """Train a TextCNN and explain its kernels. The artifact is the model."""

    example: Annotated[bool, About("Use the WordNet corpus that ships with Linspector.")] = False
    vectors: Annotated[Uploads, About("The files of pretrained vectors.")] = ()
    member: Member = None
    kernels: Annotated[int, _about("kernels", "In each of the six sets.")] = Settings.kernels
    dimensions: Annotated[int, _about("dimensions", "Of random embeddings.")] = Settings.dimensions
    epochs: Annotated[int, _about("epochs", "At most.")] = Settings.epochs
    patience: Annotated[int, _about("patience", "Epochs to wait for a better one.")] = (
        Settings.patience
    )

    def upload_ids(self) -> list[UUID]:
        return [*self.vectors, *super().upload_ids()]

    def check(self) -> None:
        if self.example == bool(self.corpus) or (self.example and self.test):
            raise InputError("Give either a corpus, with or without test rows, or the example.")

    def title(self, files: Files, run_names: Mapping[UUID, str]) -> str:
        if not self.corpus:
            return "Example: WordNet definitions"
        return f"TextCNN on {files[self.corpus].name}"


REQUEST = TextCnnRequest
