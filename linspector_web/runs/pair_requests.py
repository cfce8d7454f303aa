"""What the requests that read minimal pairs have in common."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from linspector_web.jobs.job import MODELS, Files
from linspector_web.runs.requests import About, OnModel, RunRequest, Uploads
from probing.schema import Notice
from probing_data.catalogue import any_language
from probing_data.errors import InputError
from probing_data.minimal_pairs import example
from probing_data.minimal_pairs.blimp import choose_blimp_tasks
from probing_data.minimal_pairs.choice import PairChoice

PairUploads = Annotated[Uploads, About("Tables of pairs, or CoNLL-U and UniMorph files.")]
MADE_UP = Notice("made-up", example.NOTE)  # the first of an example's result


def is_made_up(notices: Iterable[Notice]) -> bool:
    """Whether a result's sentences are the example's, and so nobody's own."""
    return any(each.kind == MADE_UP.kind for each in notices)


@dataclass(frozen=True, kw_only=True)
class OnPairs(RunRequest):
    pairs: PairUploads = ()
    example: Annotated[bool, About("In place of uploads, a made-up English treebank.")] = False

    def upload_ids(self) -> list[UUID]:
        return [*self.pairs, *super().upload_ids()]

    def check(self) -> None:
        super().check()
        if self.pairs and self.example:
            raise InputError("Give either pairs or example, not both.", option="pairs")
        if not self.has_pairs:
            raise InputError("There are no pairs. Upload a table or a treebank.", option="pairs")

    @property
    def has_pairs(self) -> bool:
        return bool(self.pairs) or self.example


@dataclass(frozen=True, kw_only=True)
class OnPairSets(OnPairs, PairChoice):
    """With BLiMP, a choice of sets, and a say in how tables are read."""

    def __post_init__(self) -> None:
        uploads = self.pairs  # a choice would take their ids for the rows of a table
        super().__post_init__()
        object.__setattr__(self, "pairs", uploads)

    def check(self) -> None:
        super().check()
        if not (self.pairs or self.example):
            choose_blimp_tasks(self.tasks)

    @property
    def has_pairs(self) -> bool:
        return super().has_pairs or bool(self.suite)


@dataclass(frozen=True, kw_only=True)
class OnLanguageModel(OnModel):
    """A run that needs a model's head."""

    lasting = True
    language: str | None = None

    def check(self) -> None:
        super().check()
        if self.model.example:
            raise InputError(
                "Word vectors give sentences no probability. Choose a language model.",
                option="model",
            )
        if self.language:
            any_language(self.language)

    def queue(self, files: Files) -> str:
        return MODELS
