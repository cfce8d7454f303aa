"""Which languages are related, so that a table can put them side by side."""

from functools import cache

from probing_data.catalogue import read_catalogue


@cache
def _families() -> dict[str, tuple[str, str]]:
    rows = read_catalogue("families")
    return {code: (row["family"], row["branch"]) for row in rows for code in row["codes"].split()}


def family_of(code: str) -> tuple[str, str]:
    """The language's family and its branch of it. Each is empty where we list none."""
    return _families().get(code, ("", ""))
