"""The forms in which a report or a comparison is taken away. Light to import.

A method that is marked with `@form` is in `FORMS`, and so in the command, the API and the page.
"""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, TypeVar

from probing.exports import citations, latex, plain
from probing.exports.figures import Figure, ImageFormat, choose, format_of
from probing.exports.table import TextTable
from probing.results.wording import Finding
from probing.schema import Notice
from probing_data.files import write_file

Writer = TypeVar("Writer", bound=Callable[..., str])


class Form(NamedTuple):
    title: str  # in the page's menu
    content: str  # in the command's help
    file_name: str
    media_type: str
    write: Callable[..., str]  # given the result


FORMS: dict[str, Form] = {}


def form(title: str, content: str, file_name: str, media_type: str) -> Callable[[Writer], Writer]:
    """Enters the method `to_NAME` in `FORMS`, as NAME."""

    def enter(write: Writer) -> Writer:
        name = write.__name__.removeprefix("to_")

        def by_the_result(result: "Exportable", **options: Any) -> str:  # which may override it
            return str(getattr(result, write.__name__)(**options))

        FORMS[name] = Form(title, content, file_name, media_type, by_the_result)
        return write

    return enter


class Exportable(ABC):
    kind: ClassVar[str]  # of the run that gives it, whose page shows it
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
    def table(self) -> TextTable:
        """The main table, rounded for reading."""

    @abstractmethod
    def records(self) -> list[dict[str, Any]]:
        """Every result as a flat row, unrounded."""

    def figures(self) -> dict[str, Figure]:
        """The figures for a paper, by name. The first is the main one."""
        return {}

    def tables(self) -> list[TextTable]:
        """The main table, and any further ones."""
        return [self.table()]

    def findings(self) -> list[Finding]:
        """For each analysis that was run: what it asks, which way is good, and what it shows."""
        return []

    @form("JSON", "the whole result as JSON", "report.json", "application/json")
    def to_json(self, **options: bool) -> str:
        content = self.to_dict(**options)
        return json.dumps(content, ensure_ascii=False, indent=1, allow_nan=False) + "\n"

    @form("CSV", "every number as CSV", "scores.csv", "text/csv")
    def to_csv(self) -> str:
        return plain.csv_text(self.records())

    @form("LaTeX table", "the booktabs tables", "table.tex", "application/x-tex")
    def to_latex(self) -> str:
        return "\n".join(map(latex.booktabs, self.tables()))

    @form("Markdown", "the summary and the tables", "result.md", "text/markdown")
    def to_markdown(self) -> str:
        return plain.markdown(self._remarks(), self.tables(), self.findings())

    @form("Methods", "a methods paragraph in LaTeX", "methods.tex", "application/x-tex")
    def to_methods(self) -> str:
        return citations.with_cite(self.methods()) + "\n"

    @form("BibTeX", "that paragraph's references", "references.bib", "application/x-bibtex")
    def to_bibtex(self) -> str:
        return citations.bibtex(self.methods())

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(path, self.to_json())

    def draw(self, image_format: ImageFormat, name: str | None = None) -> bytes:
        """One of the `figures` as a PDF, SVG or PNG file. Without a `name`, the main one."""
        from probing.exports.figures.drawing import draw

        return draw(choose(self.figures(), name), image_format)

    def save_figure(self, path: str | os.PathLike[str], name: str | None = None) -> None:
        """As `draw`, in the format that `path` ends with."""
        write_file(path, self.draw(format_of(path), name))

    def to_frame(self) -> Any:
        """The records as a data frame. Needs pandas."""
        import pandas

        return pandas.DataFrame(self.records())

    def _repr_html_(self) -> str:
        return plain.html(self._remarks(), self.tables())

    def _remarks(self) -> list[str]:
        return [*(notice.text for notice in self.notices), *self.summary()]
