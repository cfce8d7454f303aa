"""Rows of a known type that have no labels, or whose labels are not needed."""

from pathlib import Path

from probing_data.tables.columns import Columns
from probing_data.tables.files import as_table, read_one
from probing_data.tables.layout import Layout
from probing_data.tables.roles import TASK_NAMES
from probing_data.tables.table import column
from probing_data.tables.words import read_words
from probing_data.task import InputType
from probing_data.text import Text


def read_unlabelled(
    path: Path, input_type: InputType, columns: Columns
) -> tuple[list[tuple[str, ...]], str]:
    """The cells of each row's roles, and for a table the line that says how it was read."""
    if input_type == InputType.WORD:
        words, how_read = read_words(path, columns)
        return [(word,) for word in words], how_read
    file, roles = read_one(path), input_type.roles
    # Sentences are full of commas, so only a tab or the file's name makes a table of them.
    is_list = len(roles) == 1 and not columns.chosen and ".csv" not in path.name.lower()
    if is_list and isinstance(file, Text) and "\t" not in file.content:
        return [(text,) for line in file.content.split("\n") if (text := line.strip())], ""
    layout = Layout(as_table(file), {*TASK_NAMES["text"], *TASK_NAMES["label"], *columns.names})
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
