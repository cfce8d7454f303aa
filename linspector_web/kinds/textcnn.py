"""Training a TextCNN, and explaining the units of any model."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from linspector_web.kinds.base import Names, OnModel, RunRequest, Seed, Text, Uploads
from linspector_web.models import Upload
from probing.spec import Pooling
from probing.textcnn.settings import LIMITS, Settings
from probing.units.counts import MAX_LEVELS, Thresholds
from probing_data.catalogue import find_language
from probing_data.errors import InputError
from probing_data.selection import choose_tasks
from probing_data.suites import DEFAULT_SUITE, find_suite

R = Annotated[float, Field(ge=-1, le=1)]


def _setting(name: str, description: str) -> Any:
    least, most = LIMITS[name]
    return Field(getattr(Settings, name), ge=least, le=most, description=description)


class OnCorpus(RunRequest):
    corpus: UUID | None = Field(None, description="An upload of labelled sentences.")
    test: UUID | None = Field(None, description="An upload of test rows.")
    text_column: Text | None = None
    label_column: Text | None = None
    fine_labels: bool = Field(False, description="In TREC's format, NUM:date and not NUM.")

    def upload_ids(self) -> list[UUID]:
        return [*filter(None, (self.corpus, self.test)), *super().upload_ids()]


class Analysis(OnCorpus):
    lasting = True
    seed: Seed = 0
    apart: R = Field(Thresholds.apart, description="A bridge's ends have an r below this.")
    linked: R = Field(Thresholds.linked, description="Its links have an r above this.")
    levels: list[R] = Field(list(Thresholds.levels), max_length=MAX_LEVELS)

    def lane(self, uploads: Sequence[Upload]) -> str:
        return "models"


class Corpus(OnCorpus):
    """Read a corpus and describe it, so that a fault shows while the uploads are still unused."""

    kind: Literal["corpus"]
    corpus: UUID


class TextCnn(Analysis):
    """Train a TextCNN and explain its kernels. The artifact is the model."""

    kind: Literal["textcnn"]
    example: bool = Field(False, description="Use the WordNet corpus that ships with Linspector.")
    vectors: Uploads = Field([], description="The files of pretrained vectors.")
    member: Text | None = Field(None, description="The file to use, where there are several.")
    kernels: int = _setting("kernels", "In each of the six sets.")
    dimensions: int = _setting("dimensions", "Of random embeddings.")
    epochs: int = _setting("epochs", "At most.")
    patience: int = _setting("patience", "Epochs to wait for a better one.")

    def upload_ids(self) -> list[UUID]:
        return [*self.vectors, *super().upload_ids()]

    def check(self) -> None:
        if self.example == bool(self.corpus) or (self.example and self.test):
            raise InputError("Give either a corpus, with or without test rows, or the example.")

    def title(self, uploads: Sequence[Upload]) -> str:
        names = {upload.id: upload.name for upload in uploads}
        return f"TextCNN on {names[self.corpus]}" if self.corpus else "Example: WordNet definitions"


class Units(OnModel, Analysis):
    """Explain a classifier's kernels on a corpus, or any model's layers on a probing task."""

    kind: Literal["units"]
    language: Text | None = None
    suite: Text = DEFAULT_SUITE
    task: Text | None = None
    own_task: Uploads = Field([], description="A table, or three split files, in place of a task.")
    layers: Names = Field([], description="With a task. Default: all but those inside another.")
    pooling: Pooling = "mean"

    def upload_ids(self) -> list[UUID]:
        return [*self.own_task, *super().upload_ids()]

    def check(self) -> None:
        super().check()
        if self.checkpoints or self.revisions or self.saved_checkpoints:
            raise InputError("Units are explained for one state of a model. Give no checkpoints.")
        on_task = bool(self.language or self.task or self.own_task or self.layers)
        complete = self.language and (self.task or self.own_task) and not self.test
        if bool(self.corpus) == on_task or (on_task and not complete):
            raise InputError("Give either a corpus, or a language and a task.")
        if self.language and not self.own_task:
            choose_tasks(find_suite(self.suite), find_language(self.language), self.task)


Request = Corpus | TextCnn | Units
