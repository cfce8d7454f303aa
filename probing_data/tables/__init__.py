"""The one table reader: a file's cells (`files`), their roles (`roles`), and checked `examples`."""

from probing_data.tables.columns import ColumnQuestion, Columns
from probing_data.tables.delimited import parse_table
from probing_data.tables.examples import Examples, read_examples
from probing_data.tables.files import as_table, read_corpus_table, read_files, read_table
from probing_data.tables.table import MAX_LINES, SAMPLE_ROWS, Table, column_name
from probing_data.tables.words import read_words

__all__ = [
    "MAX_LINES",
    "SAMPLE_ROWS",
    "ColumnQuestion",
    "Columns",
    "Examples",
    "Table",
    "as_table",
    "column_name",
    "parse_table",
    "read_corpus_table",
    "read_examples",
    "read_files",
    "read_table",
    "read_words",
]
