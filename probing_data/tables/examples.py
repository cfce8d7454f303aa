"""From tables to checked examples, with a line that says how each table was read."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

from probing_data.errors import InputError
from probing_data.remedies import Remedy
from probing_data.tables.columns import ROLES, Columns
from probing_data.tables.labels import (
    NUMBER,
    TYPED_NAMES,
    as_number,
    is_sheet_error,
    label_type_of,
    plain,
    without_decimals,
)
from probing_data.tables.layout import Layout
from probing_data.tables.roles import (
    SENTENCES,
    SPLIT_NAMES,
    WORDS,
    find_groups,
    find_roles,
    header_names,
)
from probing_data.tables.table import Table, are_sentences, column, most, repeats
from probing_data.task import InputType, LabelType

MAX_CLASSES = 1000
MAX_ROWS, MAX_CORPUS_ROWS = 1_000_000, 2_000_000
MAX_CHARACTERS, MAX_CORPUS_CHARACTERS, MAX_CORPUS_LABEL = 10_000, 50_000, 100
_GAP = re.compile(r"[\t\n\r][ \t\n\r]*| [ \t\n\r]+")
_as_number = lru_cache(maxsize=1024)(as_number)  # indices are few


@dataclass(frozen=True)
class Examples:
    """A table's rows, as a list of cells for each role."""

    layout: Layout
    cells: dict[str, list[str]]
    input_type: InputType
    label_type: LabelType

    def rows(self) -> list[tuple[str, ...]]:
        """In the published order, with the label last."""
        roles = (*self.input_type.roles, "label")
        return list(zip(*(self.cells[role] for role in roles), strict=True))

    def error(self, role: str, cell: str, problem: str) -> InputError:
        """At the first row that has this cell."""
        return self.layout.error(self._line(self.cells[role].index(cell)), problem)

    def places(self, labels: Collection[str], role: str = "label") -> str:
        """Some of these cells, each with its first line."""
        first = [cell for cell in dict.fromkeys(self.cells[role]) if cell in labels][:5]
        lines = [self._line(self.cells[role].index(cell)) for cell in first]
        unit = self.layout.table.unit
        named = [f"'{cell[:40]}' ({unit} {line})" for cell, line in zip(first, lines, strict=True)]
        return ", ".join(named) + (f" and {len(labels) - 5:,} more" if len(labels) > 5 else "")

    def describe(self, *notes: str) -> str:
        classes = [label[:20] for label, _ in Counter(self.cells["label"]).most_common()]
        shown = ", ".join(classes[:5]) + (", …" if len(classes) > 5 else "")
        is_class = self.label_type == LabelType.CLASS
        labels = f"{len(classes):,} classes ({shown})" if is_class else "the labels are numbers"
        return self.layout.describe(self.input_type.phrase, labels, *notes)

    def _line(self, row: int) -> int:
        return self.layout.body[row][0]


def read_examples(
    tables: Sequence[Table],
    columns: Columns,
    *,
    is_corpus: bool = False,
    known: Collection[str] = (),
) -> list[Examples]:
    """Of one table, or of a task's three, training first. `known` labels set the spelling."""
    limit = MAX_CORPUS_ROWS if is_corpus else MAX_ROWS
    layouts: list[Layout] = []
    for table in tables:
        if len(table.rows) > limit + 1:
            raise InputError(f"{table.name} has over {limit:,} rows. Use a sample of them.")
        siblings = [other for other in tables if other is not table]
        layouts.append(layout := Layout(table, header_names(columns, is_corpus), known, siblings))
        training = layouts[0]
        if layout.width < 2:
            raise table.error(table.rows[0][0], "found 1 column, but a row needs a label too.")
        if training.roles and (training.header, training.width) == (layout.header, layout.width):
            layout.roles = training.roles  # a short file says less about its columns
        else:
            layout.choose(columns, is_shared=bool(known or training.roles))
            find_roles(layout, is_corpus=is_corpus, is_alone=not siblings)
    find_groups(layouts)
    input_type = _input_type(layouts[0], is_corpus)
    cells = [_cells(layout, input_type, is_corpus, known) for layout in layouts]
    labels = {label for each in cells for label in each["label"]}
    said = columns.label_type or TYPED_NAMES.get(layouts[0].names[layouts[0].roles["label"]])
    label_type = LabelType.CLASS if is_corpus else said or label_type_of(labels)
    if not label_type:
        problem = f"the labels are {len(labels):,} whole numbers: classes, or amounts?"
        raise layouts[0].ask(problem, "label_type")
    read = [Examples(*each, input_type, label_type) for each in zip(layouts, cells, strict=True)]
    if label_type == LabelType.CLASS:
        _check_totals(read, known)
    spellings: dict[str, str] = {}
    for examples in read:
        _check_labels(examples, columns, spellings, known)
        if "split" in examples.cells:
            _name_splits(examples)
    _check_groups(read)
    return read


def _input_type(layout: Layout, is_corpus: bool) -> InputType:
    roles = tuple(role for role in ROLES[:4] if role in layout.roles)
    name, sample = layout.names[text := layout.roles["text"]], layout.samples[text]
    if roles == ("text",):
        is_prose = name in SENTENCES or (name not in WORDS and are_sentences(sample))
        is_prose |= name == "text" and most(sample, lambda cell: " " in cell)
        return InputType.SENTENCE if is_corpus or is_prose else InputType.WORD
    for input_type in InputType:
        if roles == input_type.roles and not is_corpus:
            return input_type
    shapes = "one text" if is_corpus else "a second word, an index, or an index and a head"
    raise layout.ask(f"these roles do not go together. A row can have {shapes}.", *roles)


def _cells(
    layout: Layout, input_type: InputType, is_corpus: bool, known: Collection[str]
) -> dict[str, list[str]]:
    body = layout.body
    if {*ROLES[:4]} & layout.roles.keys() != {*input_type.roles}:
        problem = f"the rows are of another shape than in training, each {input_type.phrase}."
        raise layout.error(body[0][0], problem)
    for line, row in body:
        if len(row) > layout.width:
            raise layout.error(
                line,
                f"found {len(row)} columns, expected {layout.width}. Put a cell that holds the "
                "separator in double quotes, or save the table with tabs between the columns.",
            )
    found, spelled = {}, {plain(label): label for label in known}
    for role, at in layout.roles.items():
        tidy, cells = _tidy_prose if is_corpus else tidy_cell, column(body, at)
        if role == "label":
            labels = {
                raw: _spelled(without_decimals(tidy(raw)), known, spelled) for raw in {*cells}
            }
            found[role] = cells = [labels[cell] for cell in cells]
        else:
            found[role] = cells = list(map(tidy, cells))
        longest = MAX_CHARACTERS
        if is_corpus:
            longest = MAX_CORPUS_LABEL if role == "label" else MAX_CORPUS_CHARACTERS
        for (line, _), cell in zip(body, cells, strict=True):
            if not cell:
                problem = "is missing. Fill it in, or remove the row."
            elif len(cell) > longest:
                problem = f"has over {longest:,} characters. Shorten it, or choose another column."
            # Excel takes a suffix such as -ing for a formula. A corpus's tweet may be "#WOW!".
            elif cell[0] in "#EF" and is_sheet_error(cell) and not (is_corpus and role == "text"):
                problem = f"is the spreadsheet error {cell}. Correct it."
            else:
                continue
            raise layout.error(line, f"the {role.replace('_', ' ')} {problem}")
    for role in {"index", "head"} & found.keys():
        rows = zip(body, found["text"], found[role], strict=True)
        found[role] = [_index(layout, line, role, *cells) for (line, _), *cells in rows]
    return found


def _spelled(label: str, known: Collection[str], by_plain: dict[str, str]) -> str:
    return label if label in known else by_plain.get(plain(label), label)


def tidy_cell(cell: str) -> str:
    """A no-break space may be part of a word."""
    has_gap = "  " in cell or "\t" in cell or "\n" in cell or "\r" in cell  # far quicker than _GAP
    return normalize("NFC", _GAP.sub(" ", cell) if has_gap else cell)


def _tidy_prose(cell: str) -> str:
    # Unchanged text is not copied, so that a corpus is held once.
    return cell if (tidy := normalize("NFC", " ".join(cell.split()))) == cell else tidy


def _index(layout: Layout, line: int, role: str, sentence: str, cell: str) -> str:
    last, number = sentence.count(" "), _as_number(cell)
    if number is None or not (number.is_integer() and 0 <= number <= last):
        raise layout.error(
            line,
            f"the {role} is '{cell[:20]}', but must be 0 to {last}: "
            "it counts the sentence's space-separated tokens from 0.",
        )
    return str(int(number))


def _check_labels(
    examples: Examples, columns: Columns, spellings: dict[str, str], known: Collection[str]
) -> None:
    """`spellings` gathers the labels of a task's files, by their plain form."""
    layout, labels = examples.layout, examples.cells["label"]
    new = [label for label in dict.fromkeys(labels) if label not in known]
    if examples.label_type == LabelType.NUMBER:
        for label in (label for label in new if as_number(label) is None):
            problem = (
                f"the label '{label[:40]}' is no number. Correct it, or {Remedy.READ_AS_CLASSES}."
            )
            raise examples.error("label", label, problem)
        return
    # More suggest the wrong column, or lines that start with a word and not with a label.
    likely = max(2, len(labels) // 3) if layout.table.roles else max(10, len(labels) // 2)
    if not spellings and len(new) > min(
        MAX_CLASSES, len(labels) if columns.label_column else likely
    ):
        raise layout.ask(
            f"{layout.title(layout.roles['label'])} has {len(new):,} different labels in "
            f"{len(labels):,} rows. Is it the label? There can be {MAX_CLASSES:,} classes.",
            "text",
            "label",
        )
    for label in new:
        if (other := spellings.setdefault(plain(label), label)) != label:
            raise examples.error(
                "label",
                label,
                f"the label '{label[:40]}' differs from '{other[:40]}' only in letter case or "
                "spelling. Spell them alike, or give them different names.",
            )


def _check_totals(read: Sequence[Examples], known: Collection[str]) -> None:
    """A last row that has a number, and a label all its own, sums up the others."""
    labels = [label for examples in read for label in examples.cells["label"]]
    for examples in read if repeats(labels, 4) else ():
        text, label = examples.cells["text"][-1], examples.cells["label"][-1]
        has_number = NUMBER.fullmatch(text) or NUMBER.fullmatch(label)
        if has_number and label not in known and labels.count(label) == 1:
            problem = (
                f"this looks like a total: no other row has the label '{label[:40]}'. "
                "Remove the row or, if it is an example, move it up."
            )
            raise examples.error("label", label, problem)


def _name_splits(examples: Examples) -> None:
    cells = examples.cells["split"]
    for cell in (cell for cell in dict.fromkeys(cells) if cell.lower() not in SPLIT_NAMES):
        raise examples.error("split", cell, f"the split is '{cell[:20]}', not train, dev or test.")
    cells[:] = [SPLIT_NAMES[cell.lower()] for cell in cells]


def _check_groups(read: Sequence[Examples]) -> None:
    """Where the user made the splits, as files or as a column."""
    split_of: dict[str, str] = {}
    for examples in read:
        groups = examples.cells.get("group", [])
        splits = examples.cells.get("split") or [examples.layout.table.name] * len(groups)
        for (line, _), group, split in zip(examples.layout.body, groups, splits, strict=False):
            if (other := split_of.setdefault(group, split)) != split:
                problem = f"the group '{group[:40]}' is in {other} too. Keep it in one split."
                raise examples.layout.error(line, problem)
