"""The files that `probe` and `compare` write."""

from pathlib import Path
from typing import NamedTuple

from linspector_cli.output import check_destination, writing
from probing.exports import Exportable
from probing_data.errors import InputError


class Exports(NamedTuple):
    """The destination of each form, if it is wanted."""

    json: str | None
    csv: str | None
    latex: str | None
    markdown: str | None
    html: str | None
    methods: str | None
    bibtex: str | None

    @property
    def use_stdout(self) -> bool:
        return "-" in self

    def check(self, *inputs: str | Path) -> None:
        taken = set()
        for destination in filter(None, self):
            check_destination(destination, *inputs)
            if (path := Path(destination).resolve()) in taken:
                raise InputError(f"Two outputs would go to {destination}. Give each its own file.")
            taken.add(path)

    def write(self, result: Exportable, *, details: bool = False) -> None:
        for form, destination in self._asdict().items():
            if not destination:
                continue
            if form == "html":
                from linspector_web.standalone import standalone_page

                text = standalone_page(result)
            else:
                detailed = details and form == "json"
                text = result.to_json(details=True) if detailed else result.export(form)
            with writing(destination) as file:
                file.write(text.encode())
