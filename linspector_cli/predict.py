"""`linspector predict`"""

import json as json_format
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import probing
from linspector_cli import parameters
from linspector_cli.output import Output, check_destination, is_stdout, saving
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_notices
from linspector_cli.terminal import print_table, printable, progress_bar
from probing.schema import Notice
from probing.spec import Options
from probing_data.tables import Columns
from probing_data.tables.unlabelled import read_unlabelled
from probing_data.task import InputType


@with_options(
    "columns", *Columns.options("text_column", "second_word_column", "index_column", "head_column")
)
@with_options("options", *Options.options("member", "device", "cache"))
def predict(
    probe: Annotated[Path, Argument(metavar="PROBE", help="A file from `probe --save-probes`.")],
    model: parameters.Model,
    texts: Annotated[Path, Option(metavar="FILE", help="One text a line, or a table.")],
    options: dict[str, Any],
    columns: dict[str, Any],
    json: parameters.Json = None,
) -> None:
    """Label new texts with a saved probe. MODEL must be the one that it was fitted on."""
    check_destination(json, probe, model, texts)
    fitted = probing.FittedProbe.load(probe)
    rows, how_read = read_unlabelled(texts, InputType(fitted.origin.input_type), Columns(**columns))
    notices: list[Notice] = []
    with progress_bar() as progress:
        predictions = probing.predict(
            fitted, model, rows, progress=progress, on_notice=notices.append, **options
        )
    content = {"predictions": list(map(vars, predictions))}
    with saving(Output.of(json, lambda: json_format.dumps(content, ensure_ascii=False) + "\n")):
        if how_read:
            print(printable(how_read), file=sys.stderr)
        print_notices(notices)
        if not is_stdout(json):
            table = [
                (
                    each.text if each.found else f"{each.text} (unknown)",
                    each.label if isinstance(each.label, str) else f"{each.label:.6g}",
                    *(f"{chance:.3f}" for chance in sorted(each.probabilities.values())[-1:]),
                )
                for each in predictions
            ]
            header = ("text", "label", "probability") if fitted.labels else ("text", "number")
            print_table(header, table, text_columns=len(header) - 1)
