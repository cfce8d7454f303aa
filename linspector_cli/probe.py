"""`linspector probe`"""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import probing
from linspector_cli import parameters
from linspector_cli.exports import Exports, with_export_options
from linspector_cli.parameters import joined
from linspector_cli.report_table import print_details, print_notices, print_report
from linspector_cli.terminal import printable, progress_bar
from probing.spec import Protocol


@with_export_options
def probe(
    model: parameters.Model,
    language: parameters.Language,
    tasks: parameters.Tasks = None,
    layers: parameters.Layers = None,
    checkpoint: Annotated[
        list[str] | None, Option(metavar="PATH", help="An earlier state or revision. Repeatable.")
    ] = None,
    suite: parameters.Suite = "published",
    task_dir: Annotated[
        list[Path] | None, Option(metavar="DIR", help="Your own tasks, or one table. Repeatable.")
    ] = None,
    protocol: Annotated[Protocol, Option(help="How the probes are fitted.")] = "converged",
    seed: Annotated[int, Option(help="For the paper protocol, splits and bootstraps.")] = 0,
    member: parameters.Member = None,
    pooling: parameters.Pooling = "mean",
    precision: parameters.Precision = "auto",
    device: parameters.Device = "auto",
    analyses: Annotated[
        list[str] | None,
        Option(
            metavar="NAME,…", help="random-weights, mdl, control, pair-features, erasure or all."
        ),
    ] = None,
    details: Annotated[
        bool, Option("--details", help="Also classes, confusions and errors; in JSON, maps too.")
    ] = False,
    server: Annotated[
        str | None, Option(metavar="URL", help="Upload MODEL to this site, and run it there.")
    ] = None,
    **destinations: str | None,
) -> None:
    """Score how well a linear probe recovers each task from MODEL."""
    exports = Exports(destinations, model, *checkpoint or (), *task_dir or ())
    choices: dict[str, Any] = {
        "tasks": joined(tasks),
        "layers": joined(layers),
        "checkpoints": checkpoint or (),
        "suite": suite,
        "task_dirs": task_dir or (),
        "protocol": protocol,
        "analyses": joined(analyses),
        "seed": seed,
        "member": member,
        "pooling": pooling,
        "precision": precision,
    }
    with progress_bar() as progress:
        if server:
            from linspector_cli.remote.probe import probe_on_server

            report, link = probe_on_server(server, model, language, progress, **choices)
        else:
            report = probing.probe(model, language, device=device, progress=progress, **choices)
    with exports.saving(report, details=details):
        if server:
            print(printable(f"The result's page: {link}"), file=sys.stderr)
        print_notices(report.notices)
        if not exports.use_stdout:
            print_report(report)
            if details:
                print_details(report)
