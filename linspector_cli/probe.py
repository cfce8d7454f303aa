"""`linspector probe`"""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import probing
from linspector_cli import parameters
from linspector_cli.exports import Exports, with_export_options
from linspector_cli.output import Output, make_folder
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_details, print_notices, print_report
from linspector_cli.terminal import printable, progress_bar
from probing.spec import RunSpec
from probing_data.tables import Columns

COLUMNS_LAST = sorted(RunSpec.options(), key=Columns.options().__contains__)


@with_export_options
@with_options("options", *COLUMNS_LAST)
def probe(
    model: parameters.Model,
    options: dict[str, Any],
    details: Annotated[
        bool, Option("--details", help="Also classes, confusions and errors; in JSON, maps too.")
    ] = False,
    save_probes: Annotated[
        Path | None, Option(metavar="DIR", help="Write each task's best probe, for `predict`.")
    ] = None,
    server: Annotated[
        str | None, Option(metavar="URL", help="Upload MODEL to this site, and run it there.")
    ] = None,
    **destinations: str | None,
) -> None:
    """Score how well a linear probe recovers each task from MODEL."""
    spec = RunSpec(model=model, **options)
    exports = Exports(destinations, model, *spec.checkpoints, *spec.task_dirs)
    if save_probes:
        make_folder(save_probes)
    with progress_bar() as progress:
        if server:
            from linspector_cli.remote.probe import probe_on_server

            report, link, probes = probe_on_server(server, spec, progress, bool(save_probes))
        else:
            report = probing.run(spec, progress=progress)
            probes = report.probe_files() if save_probes else {}
    files = [
        Output.of(Path(save_probes or "", name), partial(bytes, each))
        for name, each in probes.items()
    ]
    with exports.saving(report, *files, details=details):
        if server:
            print(printable(f"The result's page: {link}"), file=sys.stderr)
        for line in report.how_read:
            print(printable(line), file=sys.stderr)
        print_notices(report.notices)
        if not exports.use_stdout:
            print_report(report)
            if details:
                print_details(report)
