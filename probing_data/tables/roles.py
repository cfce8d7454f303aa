"""The roles of a table's columns: by the user's choice, a known name, or a layout that is clear."""

from collections.abc import Collection, Sequence

from probing_data.errors import InputError
from probing_data.tables.columns import Column, ColumnQuestion, Columns
from probing_data.tables.header import count_heading
from probing_data.tables.labels import NUMBER, as_number
from probing_data.tables.table import (
    Table,
    are_sentences,
    column,
    column_name,
    most,
    repeats,
    spread,
)

WORDS = ("word", "words", "form", "wordform", "token", "word1", "worda", "form1", "forma")
SENTENCES = ("sentence", "context")
_LABELS = ("label", "labels", "class", "gold", "answer", "tag", "category")
TASK_NAMES = {
    "label": _LABELS,
    "index": ("index", "idx", "position", "tokenindex", "wordindex"),
    "text": (*WORDS, *SENTENCES, "text"),
    "second_word": ("word2", "wordb", "form2", "formb"),
    "head": ("head",),
}
CORPUS_NAMES = {
    "label": (*_LABELS, "coarselabel", "sentiment", "polarity", "topic", "intent", "target"),
    "text": (
        *("text", "sentence", "question", "review", "content", "tweet", "message", "body"),
        *(name + which for name in ("text", "sentence", "question") for which in "12ab"),
        *("premise", "hypothesis"),
    ),
}
BOOKKEEPING = {"", "id", "no", "nr", "row", "unnamed0", "fold"}
SPLIT_NAMES = {
    **dict.fromkeys(("train", "training", "tr"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation", "va"), "dev"),
    **dict.fromkeys(("test", "testing", "te"), "test"),
}
SHOWN_ROWS = 5


def header_names(columns: Columns, is_corpus: bool) -> set[str]:
    """The names that mark a row as a header."""
    known = CORPUS_NAMES if is_corpus else TASK_NAMES
    chosen = [str(each) for each in (*columns.chosen.values(), *columns.ignore_columns)]
    typed = [column_name(name) for name in chosen if not name.isdecimal()]
    return {*known["text"], *known["label"], *typed} - {""}


class Layout:
    """How to read a table: its `body`, and in `roles` the position of each role's column."""

    def __init__(
        self,
        table: Table,
        columns: Columns,
        is_corpus: bool,
        labels: Collection[str] = (),
        siblings: Sequence[Table] = (),
        training: "Layout | None" = None,
    ) -> None:
        """`labels` are known ones, and `siblings` the other files of the same task."""
        self.table, self.is_corpus, self.is_alone = table, is_corpus, not siblings
        start = count_heading(table, header_names(columns, is_corpus), labels, siblings)
        self.header_line, header = table.rows[start - 1] if start else (0, ())
        # Files that were joined repeat their header.
        self.body = [row for row in table.rows[start:] if row[1] != header or table.roles]
        if not self.body:
            raise InputError(f"{table.name} has no rows below its header.")
        self.header = header if len(header) >= len(table.roles) else ()
        self.width = len(table.roles or header) or table.width
        if self.width < 2:
            raise table.error(table.rows[0][0], "found 1 column, but a row needs a label too.")
        self.names = [column_name(cell) for cell in self.header] or [""] * self.width
        self.samples = [column(spread(self.body), at) for at in range(self.width)]
        self.roles: dict[str, int] = {}
        self.free = list(range(self.width))

        if training and (training.header, training.width) == (self.header, self.width):
            self.roles = training.roles  # a short file says less about its columns
        else:
            self._find_roles(columns, labels)

    def _find_roles(self, columns: Columns, labels: Collection[str]) -> None:
        self._by_choice(columns)
        for at, role in enumerate(self.table.roles):
            self._give(role, [at] if at in self.free else [])
        self._by_name()
        if missing := [role for role in ("text", "label") if role not in self.roles]:
            self._set_aside(len(missing))
            if len(self.free) < len(missing):
                raise self.ask(f"no column is left for the {missing[-1]}.", *missing)
            if self.is_corpus:
                self._corpus_by_values(labels)
            else:
                self._task_by_values()
        elif not self.is_corpus and "text" not in columns.chosen and "index" not in self.roles:
            self._drop(self._named(BOOKKEEPING))
            for at in filter(self._could_be_index, self.free):
                problem = f"{self.title(at)} may be the index of a word in the sentence."
                raise self.ask(problem, text=self.roles["text"], index=at)

    def title(self, at: int) -> str:
        name = " ".join(self.header[at].split())[:40] if self.header else ""
        return f"'{name}'" if name else f"column {at + 1}"

    def ask(self, problem: str, *needed: str, **proposed: int) -> ColumnQuestion:
        """`needed` are the roles to ask for, if not just those that are `proposed`."""
        rows = self.body[:SHOWN_ROWS]
        cells = zip(*(column(rows, at) for at in range(self.width)), strict=True)
        others = {role: at for role, at in self.roles.items() if at not in proposed.values()}
        return ColumnQuestion(
            self.table.name,
            problem,
            list(self.header) or None,
            [[cell[:200] for cell in row] for row in cells],
            list(needed or proposed),
            {role: at + 1 for role, at in (others | proposed).items()},
        )

    def _give(self, role: str, candidates: Sequence[int]) -> None:
        """A role that is open goes to its one candidate. Several are a question."""
        if role in self.roles or not candidates:
            return
        if len(candidates) > 1:
            titles, what = " or ".join(map(self.title, candidates[:5])), role.replace("_", " ")
            raise self.ask(f"the {what} could be {titles}.", **{role: candidates[0]})
        self.roles[role] = candidates[0]
        self.free.remove(candidates[0])

    def _by_choice(self, columns: Columns) -> None:
        for role, choice in columns.chosen.items():
            if (at := self._find(choice, role)) not in self.free:
                raise self.ask(f"{self.title(at)} was chosen for two roles.", role)
            self._give(role, [at])
        self._drop([self._find(choice, "ignore") for choice in columns.ignore_columns])

    def _find(self, choice: Column, role: str) -> int:
        typed = str(choice).strip()
        if typed.isdecimal() and len(typed) < 4 and 1 <= int(typed) <= self.width:
            return int(typed) - 1
        if typed in self.header:
            return self.header.index(typed)
        if column_name(typed) in filter(None, self.names):
            return self.names.index(column_name(typed))
        raise self.ask(f"there is no column '{typed[:40]}'.", role)

    def _named(self, names: Collection[str]) -> list[int]:
        return [at for at in self.free if self.names[at] in names]

    def _by_name(self) -> None:
        if self.is_alone:
            self._give("split", [*filter(self._holds_splits, self._named(["split"]))])
        if self.header and self.names[0] in TASK_NAMES["index"]:
            self._drop([0])  # the rows' numbers
        names = CORPUS_NAMES if self.is_corpus else TASK_NAMES
        self._give("label", self._named(["label"])[:1] or self._named(names["label"]))
        if self.is_corpus:
            self._give("text", self._named(["text"])[:1] or self._named(names["text"]))
            return
        if any(" " in "".join(sample) for sample in self.samples):
            indexes = [at for at in self._named(names["index"]) if not self._is_numbered(at)]
            self._give("index", indexes[:1])
        if "index" in self.roles:
            self._give("text", self._named((*SENTENCES, "text"))[:1])
            self._give("head", [*filter(self._is_numeric, self._named(names["head"]))])
        else:
            self._give("second_word", self._named(names["second_word"]))
        self._give("text", self._named(names["text"]))

    def _set_aside(self, needed: int) -> None:
        """Row numbers, notes and the split, as long as `needed` columns are left."""

        def spare(columns: list[int]) -> list[int]:
            return columns if len(self.free) - len(columns) >= needed else []

        self._drop(spare(self._named(BOOKKEEPING) if self.header else []))
        self._drop(spare([*filter(self._is_numbered, self.free[:1])]))
        self._drop(spare([*filter(self._is_mostly_empty, self.free)]))
        # In the published order the last column is the label, whatever it holds.
        splits = spare([*filter(self._holds_splits, self.free[:-1])])
        self._give("split", splits if self.is_alone else [])
        self._drop(splits)

    def _corpus_by_values(self, labels: Collection[str]) -> None:
        self._give("label", [at for at in self.free if most(self.samples[at], labels.__contains__)])
        varied = [at for at in self.free if not self._repeats(at)]
        prose = [at for at in varied if are_sentences(self.samples[at])]
        prose = [at for at in prose if " " in "".join(self.samples[at])]  # not addresses
        longest = max(self.free, key=lambda at: sum(map(len, set(self.samples[at]))))
        self._give("text", prose or [longest])
        self._give("label", [*filter(self._repeats, self.free)] or self.free)

    def _task_by_values(self) -> None:
        """The published order is the one layout that needs no names."""
        if "text" in self.roles:
            self._give("label", sorted(self.free, key=lambda at: not self._repeats(at)))
            return
        few = [*filter(self._repeats, self.free)]
        last = self.free[-1]
        is_last = "label" in self.roles or last in few or not few or self._is_numeric(last)
        self._give("label", [last if is_last else few[-1]])
        text, *others = self.free
        self._give("text", [text])
        if not others:
            return
        third = others[0]
        is_index, is_word = self._could_be_index(third), not self._is_numeric(third)
        if self.header:
            is_clear = is_word and self.names[text][:-1] == self.names[third][:-1] != ""
        else:
            is_clear = is_index or (is_word and not (self.is_alone and self._repeats(third, 10)))
        is_clear &= not (is_word and are_sentences(self.samples[text]))
        role = {"index": third} if is_index else {"second_word": third} if is_word else {}
        if len(self.roles.keys() - {"split", "group"}) > 2:
            role, is_clear = {}, False
        if not is_clear or others[1:] or not is_last:
            problem = f"it is not clear whether {self.title(third)} is part of the task."
            raise self.ask(problem, text=text, **role, label=self.roles["label"])
        self._give("index" if is_index else "second_word", [third])

    def _drop(self, columns: Collection[int]) -> None:
        self.free = [at for at in self.free if at not in columns]

    def _is_numeric(self, at: int) -> bool:
        return most(self.samples[at], NUMBER.fullmatch)

    def _is_mostly_empty(self, at: int) -> bool:
        return not most(self.samples[at], bool)

    def _repeats(self, at: int, times: int = 2) -> bool:
        return repeats(self.samples[at], times)

    def _is_numbered(self, at: int) -> bool:
        return any(
            all(row[at : at + 1] == (str(n),) for n, (_, row) in enumerate(self.body, start))
            for start in (0, 1)
        )

    def _holds_splits(self, at: int) -> bool:
        if not most(self.samples[at], lambda cell: cell.lower() in SPLIT_NAMES):
            return False
        return len(set(column(self.body, at))) > 1

    def _could_be_index(self, at: int) -> bool:
        texts = self.samples[self.roles["text"]]
        pairs = zip(map(as_number, self.samples[at]), texts, strict=True)
        fits = sum(index in range(text.count(" ") + 1) for index, text in pairs)
        return 2 * fits > len(texts) and " " in "".join(texts)
