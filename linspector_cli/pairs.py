"""`linspector pairs`"""

import sys
from typing import Annotated, Any

from typer import Argument, Option

import probing
from linspector_cli import parameters
from linspector_cli.exports import Exports, with_export_options
from linspector_cli.output import Output
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_notices, print_tables
from linspector_cli.terminal import printable, progress_bar
from probing.minimal_pairs.spec import PairsSpec
from probing.minimal_pairs.tables import failures_table
from probing_data.minimal_pairs.columns import PairColumns
from probing_data.minimal_pairs.saving import separator_of

COLUMNS_LAST = sorted(PairsSpec.options(), key=PairColumns.options().__contains__)


@with_export_options
@with_options("options", *COLUMNS_LAST)
def pairs(
    model: parameters.Model,
    options: dict[str, Any],
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="[FILE]…",
            help="Tables with the columns sentence_good and sentence_bad, CoNLL-U treebanks, "
            "UniMorph files, or their folders.",
        ),
    ] = None,
    details: Annotated[
        bool, Option("--details", help="Also the worst failures, which quote the pairs.")
    ] = False,
    save_pairs: Annotated[
        str | None,
        Option(metavar="FILE|-", help="Write the pairs and their scores: .tsv, .csv or .jsonl."),
    ] = None,
    **destinations: str | None,
) -> None:
    """Test whether MODEL prefers the good sentence of each minimal pair."""
    spec = PairsSpec(model=model, pairs=files, **options)
    exports = Exports(destinations, model, *spec.checkpoints, *spec.pairs, more=[save_pairs])
    separator_of(save_pairs or "")
    with progress_bar() as progress:
        report = probing.run_pairs(spec, progress=progress)
    table = Output.of(save_pairs, lambda: report.pairs_text(save_pairs or ""))
    with exports.saving(report, table, details=details):
        for line in (*report.credits, *report.how_read):
            print(printable(line), file=sys.stderr)
        print_notices(report.notices)
        if not exports.use_stdout:
            print(printable("\n".join(report.summary())))
            print_tables([*report.tables(), *([failures_table(report)] if details else [])])
