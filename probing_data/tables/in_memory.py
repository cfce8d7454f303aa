"""Tables that a Python program already holds: data frames, lists of rows, and dicts of columns."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from probing_data.errors import InputError
from probing_data.tables.table import Table, filled_rows
from probing_data.tables.typed import cell_text

DEFAULT_NAME = "task"


def is_table(given: Any) -> bool:
    """As opposed to the names of tasks."""
    if hasattr(given, "columns") or isinstance(given, Mapping):
        return True
    return isinstance(given, Collection) and not all(isinstance(each, str) for each in given)


def tables_of(given: Any) -> list[Table]:
    """One table, or several in a mapping by their names."""
    if isinstance(given, Mapping) and given and all(map(_has_rows, given.values())):
        return [table_of(str(name), table) for name, table in given.items()]
    return [table_of(DEFAULT_NAME, given)]


def table_of(name: str, given: Any) -> Table:
    """Its rows are numbered from 0, as Python numbers them."""
    if hasattr(given, "columns"):
        given = {column: given[column] for column in given.columns}
    elif (
        not isinstance(given, Mapping) and len(given) and all(isinstance(r, Mapping) for r in given)
    ):
        given = {column: [row.get(column) for row in given] for column in next(iter(given))}
    if isinstance(given, Mapping):
        columns = {
            str(column): values_of(f"{name}: '{column}'", of) for column, of in given.items()
        }
        if len(lengths := {len(values) for values in columns.values()}) > 1:
            sizes = ", ".join(f"{len(each):,} in '{column}'" for column, each in columns.items())
            raise InputError(f"{name}: the columns must be equally long, but there are {sizes}.")
        rows = enumerate([columns, *zip(*columns.values(), strict=True)] if lengths else [], -1)
    else:
        rows = enumerate(values_of(f"{name}, row {at}", row) for at, row in enumerate(given))
    cells = ((at, list(map(cell_text, row))) for at, row in rows)
    return Table(name, filled_rows(name, cells), has_header=isinstance(given, Mapping), unit="row")


def values_of(what: str, given: Any) -> list[Any]:
    """A list, from a list, an array, a series or a tensor."""
    if hasattr(given, "to_numpy"):  # so that every kind of missing value is None or NaN
        given = [None if str(each) == "<NA>" else each for each in given.to_numpy().tolist()]
    values = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list of values, not a {type(given).__name__}.")
    # A training loop collects its labels as tensors of one value.
    return [each.item() if getattr(each, "shape", None) == () else each for each in values]


def _has_rows(given: Any) -> bool:
    """A column of token lists does not: those are lists, and rows are tuples or dicts."""
    if hasattr(given, "columns") or isinstance(given, Mapping):
        return True
    return isinstance(given, list) and (
        all(isinstance(row, tuple | Mapping) for row in given) and len(given) > 0
    )
