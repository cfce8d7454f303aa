"""The user's say in how a table is read, and the question that asks for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from probing_data.errors import InputError
from probing_data.task import LabelType

Column: TypeAlias = str | int
ROLES = ("text", "second_word", "index", "head", "label", "split", "group")


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Each column is a name, or a number from 1. A role that is left out is found by itself."""

    text: Column | None = None  # a word, the first of two, or a sentence
    second_word: Column | None = None
    index: Column | None = None  # of a word in its sentence, from 0
    head: Column | None = None  # the index of a second word in that sentence
    label: Column | None = None
    split: Column | None = None  # train, dev or test
    group: Column | None = None  # rows with the same value stay in one split
    ignore: Sequence[Column] = ()  # columns that get no role, whatever they are called
    label_type: LabelType | None = None
    fine_labels: bool = False  # of TREC's COARSE:fine, keep both parts

    def __post_init__(self) -> None:
        """Turns what JSON gives back into the value that was written."""
        if self.label_type not in (None, *LabelType):
            raise InputError(f"The label type is '{self.label_type}'. Choose class or number.")
        ignore = [self.ignore] if isinstance(self.ignore, str | int) else self.ignore
        object.__setattr__(self, "ignore", tuple(ignore))
        object.__setattr__(self, "label_type", self.label_type and LabelType(self.label_type))

    @property
    def chosen(self) -> dict[str, Column]:
        return {role: each for role in ROLES if (each := getattr(self, role)) not in (None, "")}


def option(role: str) -> str:
    """The command's option for a field of `Columns`."""
    return "--label-type" if role == "label_type" else f"--{role.replace('_', '-')}-column"


@dataclass(eq=False)
class ColumnQuestion(InputError):
    """A table can be read in several ways. The answer is a `Columns`."""

    table: str
    problem: str
    header: list[str] | None
    rows: list[list[str]]  # the first ones, each as wide as the table
    needed: list[str]  # the fields of `Columns` that would settle it
    proposed: Mapping[str, int]  # by role, the likeliest column's number from 1

    def __str__(self) -> str:
        numbers = [str(number) for number in range(1, len(self.rows[0]) + 1)]
        shown = [numbers, *filter(None, [self.header]), *self.rows]
        columns = [[_short(cell) for cell in cells] for cells in zip(*shown, strict=True)][:12]
        padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
        table = "\n".join(f"  {'  '.join(row)}".rstrip() for row in zip(*padded, strict=True))
        answers = {"label_type": "class", **self.proposed}
        options = " ".join(f"{option(role)} {answers.get(role, 'C')}" for role in self.needed)
        return (
            f"{self.table}: {self.problem}\n\n{table}\n\n"
            f"Say how to read it, for example: {options}\nA column is its name or its number."
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(vars(self).values())


def _short(cell: str) -> str:
    text = "".join(each if each.isprintable() else " " for each in cell[:31])
    return text if len(text) <= 30 else f"{text[:29]}…"
