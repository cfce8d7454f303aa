"""The files that a result is written to: one option for each form of export."""

import inspect
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from itertools import starmap
from pathlib import Path
from typing import Annotated

from typer import Option

from linspector_cli.output import Output, check_destination, is_stdout, saving
from linspector_cli.parameters import Command, in_place_of
from linspector_web.pages.exports import FORMS
from probing.exports import Exportable
from probing.exports.figures import format_of
from probing_data.errors import InputError


def with_export_options(command: Command) -> Command:
    """Turn the `**destinations` of `command` into `--json`, `--csv` and so on."""
    declared = {
        **{
            name: Option(metavar="FILE|-", help=f"Write {form.content}.")
            for name, form in FORMS.items()
        },
        "figure": Option(metavar="FILE", help="Draw a figure for a paper: PDF, SVG or PNG."),
        "figure_name": Option(metavar="NAME", help="Which figure. Default: the main one."),
    }
    options = (
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[str | None, option],
        )
        for name, option in declared.items()
    )
    return in_place_of("destinations", options, command)


class Exports:
    """The requested exports. An unusable destination is refused before any work is done."""

    def __init__(
        self,
        destinations: Mapping[str, str | None],
        *inputs: str | Path,
        more: Iterable[str | None] = (),
    ) -> None:
        """`destinations` maps each form to its file. None, nor `more`, may overwrite `inputs`."""
        self.destinations = {form: place for form, place in destinations.items() if place}
        self.figure_name = self.destinations.pop("figure_name", None)
        if "figure" in self.destinations:
            format_of(self.destinations["figure"])
        elif self.figure_name:
            raise InputError("--figure-name needs --figure, with the file to draw it in.")
        places = [*self.destinations.values(), *filter(None, more)]
        self.use_stdout = any(map(is_stdout, places))
        taken = set()
        for destination in places:
            check_destination(destination, *inputs)
            if (path := Path(destination).resolve()) in taken:
                raise InputError(f"Two outputs would go to {destination}. Give each its own file.")
            taken.add(path)

    def saving(
        self, result: Exportable, *more: Output, details: bool = False
    ) -> AbstractContextManager[None]:
        """Write `result` in every form, and any `more` files, as `output.saving` does.

        With `details`, the JSON holds the classes, confusions and errors too.
        """

        def output(form: str, destination: str) -> Output:
            if form == "figure":
                return Output.of(
                    destination, lambda: result.draw(format_of(destination), self.figure_name)
                )
            options = {"details": True} if details and form == "json" else {}
            return Output.of(destination, lambda: FORMS[form].write(result, **options))

        # The other forms are rounded or partial, and only JSON can be loaded again.
        whole = None if "json" in self.destinations else output("json", "result.json")
        return saving(*starmap(output, self.destinations.items()), *more, whole=whole)
