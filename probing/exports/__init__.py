"""The forms in which a report or a comparison is taken away. Light to import."""

import json
import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from probing.exports import citations, latex, plain
from probing.exports.table import Table
from probing.records import Notice


class Exportable(ABC):
    notices: tuple[Notice, ...]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @abstractmethod
    def summary(self) -> list[str]:
        """What the numbers say, in plain sentences."""

    @abstractmethod
    def methods(self) -> str:
        """A paragraph for a paper, in plain text with [@key] for each citation."""

    @abstractmethod
    def table(self) -> Table:
        """The main table, rounded for reading."""

    @abstractmethod
    def records(self) -> list[dict[str, Any]]:
        """Every result as a flat row, unrounded."""

    def to_json(self, **options: bool) -> str:
        content = self.to_dict(**options)
        return json.dumps(content, ensure_ascii=False, indent=1, allow_nan=False) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).expanduser().write_text(self.to_json(), encoding="utf-8")

    def to_csv(self) -> str:
        return plain.csv_text(self.records())

    def to_markdown(self) -> str:
        return plain.markdown(self._remarks(), self.table())

    def to_latex(self) -> str:
        return latex.booktabs(self.table())

    def to_methods(self) -> str:
        """The methods paragraph, as LaTeX."""
        return citations.with_cite(self.methods()) + "\n"

    def to_bibtex(self) -> str:
        return citations.bibtex(self.methods())

    def to_frame(self) -> Any:
        """The records as a data frame. Needs pandas."""
        import pandas

        return pandas.DataFrame(self.records())

    def export(self, form: str) -> str:
        """Calls `to_FORM`."""
        text: str = getattr(self, f"to_{form}")()
        return text

    def _repr_html_(self) -> str:
        return plain.html(self._remarks(), self.table())

    def _remarks(self) -> list[str]:
        return [*(notice.text for notice in self.notices), *self.summary()]
