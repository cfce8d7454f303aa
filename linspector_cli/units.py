"""`linspector units`"""

import json as json_format
import re
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from linspector_cli import parameters, units_tables
from linspector_cli.output import Output, check_destination, is_stdout, saving
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_notices
from linspector_cli.terminal import printable, progress_bar
from probing.spec import Options, RunSpec
from probing.units.counts import Thresholds
from probing_data.errors import InputError
from probing_data.tables import Columns


@with_options("columns", *Columns.options())
@with_options(
    "options",
    *Options.options("language", "member", "pooling", "device"),
    *RunSpec.options("suite", "layers"),
)
def units(
    model: parameters.Model,
    options: dict[str, Any],
    columns: dict[str, Any],
    corpus: Annotated[
        Path | None, Option(metavar="FILE", help="Labelled sentences, for a CNN classifier.")
    ] = None,
    test: Annotated[
        Path | None, Option(metavar="FILE", help="Rows that were not trained on.")
    ] = None,
    task: Annotated[str | None, Option(metavar="ID", help="A probing task, for any model.")] = None,
    task_dir: Annotated[
        list[Path] | None, Option(metavar="DIR", help="Your own task, or one table.")
    ] = None,
    apart: Annotated[float, Option(help="A bridge's ends have an r below.")] = Thresholds.apart,
    linked: Annotated[float, Option(help="Its links have an r above.")] = Thresholds.linked,
    level: Annotated[
        list[float] | None,
        Option(metavar="R", help="Count pairs above R. Repeatable. Default: 0.2, 0.4, 0.6, 0.8."),
    ] = None,
    show: Annotated[
        list[str] | None, Option(metavar="SET", help="List a set's units and bridges. Repeatable.")
    ] = None,
    graph: Annotated[
        list[str] | None,
        Option(metavar="SET:I,J", help="Add a pair's activation graph to the JSON. Repeatable."),
    ] = None,
    seed: Annotated[int, Option(help="For the random removals.")] = 0,
    json: parameters.Json = None,
) -> None:
    """Explain MODEL's kernels or dimensions: their labels, correlations and bridges."""
    from probing.units.explain import explain_units

    check_destination(json, model, *filter(None, (corpus, test)), *task_dir or ())
    pairs = [_pair(typed) for typed in graph or ()]
    if pairs and not json:
        raise InputError("A graph is written as numbers. Add --json FILE, or --json -.")
    with progress_bar() as progress:
        explanation = explain_units(
            model,
            corpus,
            test=test,
            columns=Columns(**columns),
            task=task,
            task_dirs=task_dir or (),
            thresholds=Thresholds(apart, linked, tuple(level or Thresholds.levels)),
            seed=seed,
            progress=progress,
            **options,
        )
    report = explanation.to_dict()
    output = Output.of(json, lambda: json_format.dumps(report, ensure_ascii=False) + "\n")
    try:
        report["graphs"] = [
            {"set": name, "units": [i, j], "values": explanation[name].graph(i, j).tolist()}
            for name, i, j in pairs
        ]
    finally:  # a slip in --graph or --show does not cost the analysis
        with saving(output):
            for line in report["how_read"]:
                print(printable(line), file=sys.stderr)
            print_notices(explanation.notices)
            if not is_stdout(json):
                units_tables.print_summary(report)
    for each in [explanation[name] for name in show or ()]:
        if not is_stdout(json):
            units_tables.print_set(each)


def _pair(typed: str) -> tuple[str, int, int]:
    if not (parts := re.fullmatch(r"(.+):\s*(\d{1,9})\s*,\s*(\d{1,9})", typed)):
        raise InputError(f"--graph is '{typed}'. Give a set and two of its units, as in L1-3:0,7.")
    return parts[1], int(parts[2]), int(parts[3])
