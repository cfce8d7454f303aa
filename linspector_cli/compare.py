"""`linspector compare`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import probing
from linspector_cli.exports import Exports, with_export_options
from linspector_cli.parameters import joined
from linspector_cli.report_table import print_comparison, print_notices


@with_export_options
def compare(
    reports: Annotated[
        list[Path], Argument(metavar="A.json B.json…", help="Reports; each is tested against A.")
    ],
    layers: Annotated[
        list[str] | None,
        Option(metavar="NAME,…", help="One for all runs, or one each. Default: each task's best."),
    ] = None,
    checkpoints: Annotated[
        list[str] | None,
        Option(metavar="NAME,…", help="One for all runs, or one each. Default: final."),
    ] = None,
    names: Annotated[
        list[str] | None, Option(metavar="NAME,…", help="What to call the runs.")
    ] = None,
    **destinations: str | None,
) -> None:
    """Test which of several runs, layers or checkpoints is better on each task."""
    exports = Exports(destinations, *reports)
    comparison = probing.compare(
        *reports, layers=_each(layers), checkpoints=_each(checkpoints), names=_each(names)
    )
    with exports.saving(comparison):
        print_notices(comparison.notices)
        if not exports.use_stdout:
            print_comparison(comparison)


def _each(values: list[str] | None) -> list[str]:
    return [value.strip() for value in joined(values).split(",")] if values else []
