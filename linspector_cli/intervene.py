"""`linspector intervene`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import probing
from linspector_cli import parameters
from linspector_cli.exports import Exports, with_export_options
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_notices, print_tables
from linspector_cli.terminal import printable, progress_bar
from probing.causal.spec import InterventionSpec

FILES_HELP = "CoNLL-U files, perhaps with UniMorph files; or a table of pairs with marked cues."


@with_export_options
@with_options("options", *InterventionSpec.options())
def intervene(
    model: parameters.Model,
    treebank: Annotated[list[Path], Argument(metavar="TREEBANK…", help=FILES_HELP)],
    options: dict[str, Any],
    details: Annotated[
        bool, Option("--details", help="Also what was skipped; in JSON, the example sentences.")
    ] = False,
    **destinations: str | None,
) -> None:
    """Test at each layer whether MODEL uses a subject's number, person or gender."""
    spec = InterventionSpec(model=model, pairs=treebank, **options)
    exports = Exports(destinations, model, *treebank)
    with progress_bar() as progress:
        report = probing.run_intervention(spec, progress=progress)
    with exports.saving(report, details=details):
        print_notices(report.notices)
        if not exports.use_stdout:
            print(printable("\n".join(report.summary())))
            print_tables([report.table(), report.example_table()])
            print_tables([report.skipped_table()] if details else [])
