"""`linspector textcnn train`"""

import json as json_format
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from linspector_cli import parameters
from linspector_cli.output import Output, check_destination, is_stdout, saving
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_notices
from linspector_cli.terminal import print_table, printable, progress_bar
from probing.spec import Options
from probing.textcnn.settings import Settings
from probing_data.errors import InputError
from probing_data.tables import Columns

app = Typer(no_args_is_help=True, help="Train the TextCNN that `linspector units` explains.")


@app.command()
@with_options("columns", *Columns.options())
@with_options("options", *Options.options("member"))
def train(
    corpus: Annotated[
        Path, Argument(metavar="CORPUS", help="Labelled sentences: lines, a table or JSON Lines.")
    ],
    out: Annotated[Path, Option(metavar="MODEL", help="The safetensors file to write.")],
    options: dict[str, Any],
    columns: dict[str, Any],
    test: Annotated[
        Path | None, Option(metavar="FILE", help="Test rows. Default: a tenth of CORPUS.")
    ] = None,
    seed: Annotated[int, Option(help="For the splits, the weights and the batches.")] = 0,
    kernels: Annotated[int, Option(help="In each of the six sets.")] = Settings.kernels,
    dimensions: Annotated[int, Option(help="Of random embeddings.")] = Settings.dimensions,
    epochs: Annotated[int, Option(help="At most.")] = Settings.epochs,
    patience: Annotated[int, Option(help="Epochs to wait for a better one.")] = Settings.patience,
    vectors: Annotated[
        str | None, Option(metavar="MODEL", help="Pretrained vectors to start from.")
    ] = None,
    json: parameters.Json = None,
) -> None:
    """Train a TextCNN on CORPUS, stopping early on held-out rows of it."""
    from probing.sources.textcnn.storage import to_bytes
    from probing.training.train import train_textcnn

    for destination in (out, json):
        check_destination(destination, corpus, test or corpus, vectors or corpus)
    if json and Path(json).resolve() == out.resolve():
        raise InputError("--out and --json name the same file. Give each its own.")
    with progress_bar() as progress:
        training = train_textcnn(
            corpus,
            test,
            columns=Columns(**columns),
            vectors=vectors,
            **options,
            progress=progress,
            kernels=kernels,
            dimensions=dimensions,
            epochs=epochs,
            patience=patience,
            seed=seed,
        )
    report = training.to_dict()
    with saving(
        Output.of(out, lambda: to_bytes(training.model)),
        Output.of(json, lambda: json_format.dumps(report, ensure_ascii=False, indent=1) + "\n"),
    ):
        for line in report["how_read"]:
            print(printable(line), file=sys.stderr)
        print_notices(training.notices)
        if is_stdout(json) or is_stdout(out):
            return
        rows = (
            (str(each.epoch), *(f"{value:.3f}" for value in list(vars(each).values())[1:]))
            for each in training.curve
        )
        print_table(("epoch", "loss", "held-out loss", "held-out accuracy"), rows, text_columns=0)
        low, high = report["interval"]
        print(
            f"\nTest accuracy {training.test_accuracy:.3f} (95%: {low:.3f}–{high:.3f}) on "
            f"{report['rows']['test']:,} rows; the majority baseline is {report['majority']:.3f}."
        )
    print(printable(f"Saved epoch {training.best.epoch} as {out}."))
