"""Which row of a task's table is its header, and which columns hold the task."""

from collections import Counter
from collections.abc import Sequence

from probing_data.tables import Row, Table, column_name

LABEL = ("label", "labels", "class", "gold", "answer", "tag", "category")
TEXT = {"word", "words", "form", "wordform", "token", "text", "sentence", "context"}
TEXT |= {f"{name}{which}" for name in ("word", "form") for which in "12ab"}
POSITION = {"index", "idx", "position"}
ROW_NUMBER = {"", "id", "no", "nr", "row", "unnamed0"}


def find_headers(tables: Sequence[Table]) -> list[int | None]:
    """The position of the header, if there is one, in each of a task's tables."""
    candidates = [(table.rows, *_candidate(table)) for table in tables]
    labels = Counter(cells[-1].lower() for rows, at, _ in candidates for _, cells in rows[at + 1 :])
    tops = Counter(rows[at][1] for rows, at, _ in candidates)

    def is_header(rows: list[Row], at: int, is_named: bool) -> bool:
        # "word" may be a word, and "tag" a label; but no header or title ends in a label.
        if any(labels[cells[-1].lower()] for _, cells in rows[: at + 1]):
            return False
        # With no name that we know, it may also be the only row of a rare class.
        return is_named or (tops[rows[at][1]] > 1 if tables[1:] else 1 not in labels.values())

    return [at if is_header(rows, at, is_named) else None for rows, at, is_named in candidates]


def _candidate(table: Table) -> tuple[int, bool]:
    """The row that is the header if any is, and whether it has column names that we know."""
    if (named := table.header({*LABEL, *TEXT})) is not None:
        return named, True
    width = table.width
    return next(at for at, (_, cells) in enumerate(table.rows) if len(cells) >= width), False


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
