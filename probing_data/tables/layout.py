"""A table's header and body, and which of its columns has which role."""

from collections.abc import Collection, Mapping, Sequence

from probing_data.errors import InputError
from probing_data.tables.columns import ROLES, Column, ColumnQuestion, Columns
from probing_data.tables.header import count_heading
from probing_data.tables.labels import NUMBER
from probing_data.tables.table import Table, column, column_name, most, repeats, spread
from probing_data.task import Preview

SHOWN_ROWS = 5


class Layout:
    """`roles` has the position of each role's column, and `free` the columns that may get one."""

    def __init__(
        self,
        table: Table,
        names: Collection[str],
        labels: Collection[str] = (),
        siblings: Sequence[Table] = (),
    ) -> None:
        """The arguments help to find the header, as in `count_heading`."""
        self.table = table
        start = count_heading(table, names, labels, siblings)
        self.header_line, header = table.rows[start - 1] if start else (0, ())
        # Files that were joined repeat their header.
        self.body = [row for row in table.rows[start:] if row[1] != header or table.roles]
        if not self.body:
            raise InputError(f"{table.name} has no rows below its header.")
        self.header = header if len(header) >= len(table.roles) else ()
        self.width = len(table.roles or header) or table.width
        self.names = [column_name(cell) for cell in self.header] or [""] * self.width
        self.samples = [column(spread(self.body), at) for at in range(self.width)]
        self.roles: dict[str, int] = {}
        self.free = list(range(self.width))

    def choose(self, columns: Columns, *, is_shared: bool = False) -> None:
        """As the user did. If that was for several tables, an ignored column may be another's."""
        self.choose_columns(columns.chosen, columns.ignore_columns, is_shared=is_shared)

    def choose_columns(
        self, chosen: Mapping[str, Column], ignored: Sequence[Column], *, is_shared: bool = False
    ) -> None:
        for role, choice in chosen.items():
            if (at := self._find(choice)) is None:
                raise self.ask(f"there is no column '{str(choice)[:40]}'.", role)
            if at not in self.free:
                raise self.ask(f"{self.title(at)} was chosen for two roles.", role)
            self.give(role, [at])
        for choice in ignored:
            if (at := self._find(choice)) is not None:
                self.drop([at])
            elif not is_shared:
                raise self.ask(f"there is no column '{str(choice)[:40]}'.", "ignore")

    def give(self, role: str, candidates: Sequence[int]) -> None:
        """A role that is open goes to its one candidate. Several are a question."""
        if role in self.roles or not candidates:
            return
        if len(candidates) > 1:
            titles, what = " or ".join(map(self.title, candidates[:5])), role.replace("_", " ")
            raise self.ask(f"the {what} could be {titles}.", **{role: candidates[0]})
        self.roles[role] = candidates[0]
        self.drop(candidates)

    def drop(self, columns: Collection[int]) -> None:
        self.free = [at for at in self.free if at not in columns]

    def named(self, names: Collection[str]) -> list[int]:
        return [at for at in self.free if self.names[at] in names]

    def texts(self, what: str) -> list[str]:
        """The text of every row. `what` is what a message calls one, such as "word"."""
        if "text" not in self.roles:
            raise self.ask(f"it is not clear which column has the {what}s.", "text")
        texts = column(self.body, self.roles["text"])
        if "" in texts:
            line, _ = self.body[texts.index("")]
            raise self.table.error(line, f"the {what} is missing. Fill it in, or remove the row.")
        return texts

    def is_numeric(self, at: int) -> bool:
        return most(self.samples[at], NUMBER.fullmatch)

    def repeats(self, at: int, times: int = 2) -> bool:
        return repeats(self.samples[at], times)

    def title(self, at: int) -> str:
        name = " ".join(self.header[at].split())[:40] if self.header else ""
        return f"'{name}'" if name else f"column {at + 1}"

    def preview(self) -> Preview:
        columns = (column(self.body[:SHOWN_ROWS], at) for at in range(self.width))
        rows = [[cell[:200] for cell in row] for row in zip(*columns, strict=True)]
        numbers = {role: at + 1 for role, at in self.roles.items()}
        return Preview(self.table.name, list(self.header) or None, rows, numbers)

    def ask(self, problem: str, *needed: str, **proposed: int) -> ColumnQuestion:
        """`needed` are the roles to ask for, if not just those that are `proposed`."""
        others = {role: at for role, at in self.roles.items() if at not in proposed.values()}
        numbers = {role: at + 1 for role, at in (others | proposed).items()}
        shown, needs = self.preview(), list(needed or proposed)
        return ColumnQuestion(shown.table, problem, shown.header, shown.rows, needs, numbers)

    def error(self, line: int, problem: str) -> ColumnQuestion:
        """With the first rows, since the remedy may be another column."""
        return self.ask(str(self.table.error(line, problem)))

    def describe(self, content: str, *findings: str) -> str:
        """The line that says how the table was read. Each row has one `content`."""
        roles = [role for role in dict.fromkeys([*ROLES, *self.roles]) if role in self.roles]
        ignored = [at for at in range(self.width) if at not in self.roles.values()]
        is_utf8 = self.table.encoding.lower().startswith(("utf-8", "ascii"))
        parts = [
            f"{len(self.body):,} rows, each {content}",
            f"header on line {self.header_line}" if self.header_line else "",
            ", ".join(f"{r.replace('_', ' ')} from {self.title(self.roles[r])}" for r in roles),
            *findings,
            f"ignored {', '.join(map(self.title, ignored))}" if ignored else "",
            "" if is_utf8 else f"encoding {self.table.encoding}",
        ]
        return f"{self.table.name}: {'; '.join(filter(None, parts))}."

    def _find(self, choice: Column) -> int | None:
        typed = str(choice).strip()
        if typed.isdecimal() and len(typed) < 4 and 1 <= int(typed) <= self.width:
            return int(typed) - 1
        if typed in self.header:
            return self.header.index(typed)
        name = column_name(typed)
        return self.names.index(name) if name and name in self.names else None
