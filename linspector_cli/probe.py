"""`linspector probe`"""

import sys
from typing import Annotated, Any

from typer import Option

import probing
from linspector_cli import parameters
from linspector_cli.exports import Exports, with_export_options
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_details, print_notices, print_report
from linspector_cli.terminal import printable, progress_bar
from probing.spec import RunSpec
from probing_data.tables import Columns


@with_export_options
@with_options(
    "options", *sorted(RunSpec.options(), key=Columns.options().__contains__)
)  # columns last
def probe(
    model: parameters.Model,
    options: dict[str, Any],
    details: Annotated[
        bool, Option("--details", help="Also classes, confusions and errors; in JSON, maps too.")
    ] = False,
    server: Annotated[
        str | None, Option(metavar="URL", help="Upload MODEL to this site, and run it there.")
    ] = None,
    **destinations: str | None,
) -> None:
    """Score how well a linear probe recovers each task from MODEL."""
    spec = RunSpec(model=model, **options)
    exports = Exports(destinations, model, *spec.checkpoints, *spec.task_dirs)
    with progress_bar() as progress:
        if server:
            from linspector_cli.remote.probe import probe_on_server

            report, link = probe_on_server(server, spec, progress)
        else:
            report = probing.run(spec, progress=progress)
    with exports.saving(report, details=details):
        if server:
            print(printable(f"The result's page: {link}"), file=sys.stderr)
        for line in report.how_read:
            print(printable(line), file=sys.stderr)
        print_notices(report.notices)
        if not exports.use_stdout:
            print_report(report)
            if details:
                print_details(report)
