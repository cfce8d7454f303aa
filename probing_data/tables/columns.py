"""The user's say in how a table is read, and the question that asks for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from probing_data.errors import InputError
from probing_data.options import OptionSet, option
from probing_data.tables.table import column_name
from probing_data.task import LabelType

Column: TypeAlias = str | int
ROLES = ("text", "second_word", "index", "head", "label", "split", "group")


def column_option(content: str) -> Any:
    return option(None, f"The column of {content}: its name, or its number from 1.", metavar="C")


def ignore_option() -> Any:
    return option(
        (), "A column that gets no role.", metavar="C", flag="--ignore-column", repeated=True
    )


def _label_type(typed: str | None) -> LabelType | None:
    if typed not in (None, *LabelType):
        raise InputError(f"The label type is '{typed}'. Choose class or number.")
    return LabelType(typed) if typed else None


@dataclass(frozen=True, kw_only=True)
class Columns(OptionSet):
    """How to read a table. A role that is left out is found by itself."""

    text_column: Column | None = column_option("a word, the first of two, or a sentence")
    second_word_column: Column | None = column_option("a pair's second word")
    index_column: Column | None = column_option("a word's index in its sentence, from 0")
    head_column: Column | None = column_option("a second word's index in that sentence")
    label_column: Column | None = column_option("the label")
    split_column: Column | None = column_option("train, dev or test")
    group_column: Column | None = column_option("what must stay in one split")
    ignore_columns: tuple[Column, ...] = ignore_option()
    label_type: LabelType | None = option(
        None, "What the labels are, if it is not clear.", metavar="class|number", parse=_label_type
    )
    fine_labels: bool = option(False, "In TREC's format, use NUM:date and not NUM.")

    @property
    def chosen(self) -> dict[str, Column]:
        columns = {role: getattr(self, f"{role}_column") for role in ROLES}
        return {role: each for role, each in columns.items() if each not in (None, "")}

    @property
    def names(self) -> set[str]:
        """Of the columns that were chosen by name."""
        typed = [str(each).strip() for each in (*self.chosen.values(), *self.ignore_columns)]
        return {column_name(name) for name in typed if not name.isdecimal()} - {""}


def flag_of(role: str) -> str:
    """The command's option for a role, for `ignore` or for `label_type`."""
    return "--label-type" if role == "label_type" else f"--{role.replace('_', '-')}-column"


@dataclass(eq=False)
class ColumnQuestion(InputError):
    """A table can be read in several ways. The answer is a `Columns`."""

    table: str
    problem: str
    header: list[str] | None
    rows: list[list[str]]  # the first ones, each as wide as the table
    needed: list[str]  # the roles that would settle it; none if a cell is at fault
    proposed: Mapping[str, int]  # by role, the likeliest column's number from 1

    def __str__(self) -> str:
        if not self.needed:
            return self.problem
        numbers = [str(number) for number in range(1, len(self.rows[0]) + 1)]
        shown = [numbers, *filter(None, [self.header]), *self.rows]
        columns = [[_short(cell) for cell in cells] for cells in zip(*shown, strict=True)][:12]
        padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
        table = "\n".join(f"  {'  '.join(row)}".rstrip() for row in zip(*padded, strict=True))
        answers = {"label_type": "class", **self.proposed}
        options = " ".join(f"{flag_of(role)} {answers.get(role, 'C')}" for role in self.needed)
        return (
            f"{self.table}: {self.problem}\n\n{table}\n\n"
            f"Say how to read it, for example: {options}\nA column is its name or its number."
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(vars(self).values())


def _short(cell: str) -> str:
    text = "".join(each if each.isprintable() else " " for each in cell[:31])
    return text if len(text) <= 30 else f"{text[:29]}…"
