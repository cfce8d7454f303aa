"""Which row of a task's table is its header, and which columns hold the task."""

from collections import Counter
from collections.abc import Sequence

from probing_data.tables import Table, column_name

LABEL = ("label", "labels", "class", "gold", "answer", "tag", "category")
TEXT = {"word", "words", "form", "wordform", "token", "text", "sentence", "context"}
TEXT |= {f"{name}{which}" for name in ("word", "form") for which in "12ab"}
POSITION = {"index", "idx", "position"}
ROW_NUMBER = {"", "id", "no", "nr", "row", "unnamed0"}


def find_header(table: Table, labels: Counter[str]) -> int | None:
    """The header's position. `labels` counts the last cells of all the task's tables."""
    position = table.header({*LABEL, *TEXT})
    # "word" may be a word, and "tag" a label; but a header's last cell is in no row below it.
    if position is not None and not labels[table.rows[position][1][-1]]:
        return position
    first = table.rows[0][1]
    lone_labels = any(count == 1 for count in labels.values())
    if len(first) == table.width and not labels[first[-1]] and not lone_labels:
        return 0
    return None


def count_labels(tables: Sequence[Table]) -> Counter[str]:
    """The last cells of the rows that cannot be a header or a title."""
    labels = Counter[str]()
    for table in tables:
        named = table.header({*LABEL, *TEXT}) or 0
        labels.update(cells[-1] for _, cells in table.rows[named + 1 :])
    return labels


def named_columns(table: Table, header: int) -> list[int]:
    """The positions of the task's columns, in the order of the published format."""
    line, cells = table.rows[header]
    names = [column_name(cell) for cell in cells]
    texts = [column for column, name in enumerate(names) if name in TEXT]
    others = [column for column, name in enumerate(names) if name not in TEXT | ROW_NUMBER]
    if not texts:
        return sorted(others, key=lambda column: names[column] in LABEL)
    positions = [column for column in others if names[column] in POSITION and column > 0]
    others = [column for column in others if names[column] not in POSITION]
    labels = [names.index(name) for name in LABEL if name in names][:1] or others
    if len(labels) != 1:
        raise table.error(line, "no one column is clearly the label. Name that column 'label'.")
    sentences = [column for column in texts if names[column] in ("sentence", "context")]
    if positions:
        return [(sentences or texts)[0], positions[0], *labels]
    if sentences and len(texts) > 1:
        raise table.error(
            line, "a word in a sentence needs a column 'index' with its position, from 0."
        )
    if len(texts) == 1 and len(others) == 2 and _counts_tokens(table, texts[0]):
        return [*texts, *(column for column in others if column not in labels), *labels]
    return [*texts, *labels]


def _counts_tokens(table: Table, text: int) -> bool:
    """Whether the last row has a sentence, then a number."""
    cells = table.rows[-1][1][text : text + 2]
    return len(cells) == 2 and " " in cells[0] and cells[1].isdecimal()
