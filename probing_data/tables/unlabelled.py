"""Rows of a known type that have no labels, or whose labels are not needed."""

from pathlib import Path

from probing_data.tables.columns import Columns
from probing_data.tables.files import read_table
from probing_data.tables.layout import Layout
from probing_data.tables.roles import TASK_NAMES
from probing_data.tables.sentences import read_sentences
from probing_data.tables.table import column
from probing_data.tables.words import read_words
from probing_data.task import InputType


def read_unlabelled(
    path: Path, input_type: InputType, columns: Columns
) -> tuple[list[tuple[str, ...]], str]:
    """The cells of each row's roles, and for a table the line that says how it was read."""
    if read := {InputType.WORD: read_words, InputType.SENTENCE: read_sentences}.get(input_type):
        texts, how_read = read(path, columns)
        return [(text,) for text in texts], how_read
    roles = input_type.roles
    layout = Layout(read_table(path), {*TASK_NAMES["text"], *TASK_NAMES["label"], *columns.names})
    layout.choose(columns)
    for role in roles:
        layout.give(role, layout.named(TASK_NAMES[role]))
    missing = [role for role in roles if role not in layout.roles]
    if missing and len(missing) != len(layout.free):
        raise layout.ask(f"it is not clear which columns give {input_type.phrase}.", *missing)
    for role in missing:
        layout.give(role, layout.free[:1])
    cells = (column(layout.body, layout.roles[role]) for role in roles)
    return list(zip(*cells, strict=True)), layout.describe(input_type.phrase)
