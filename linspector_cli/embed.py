"""`linspector embed`"""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import probing
from linspector_cli import parameters
from linspector_cli.output import Output, check_destination, saving
from linspector_cli.parameters import with_options
from linspector_cli.report_table import print_notices
from linspector_cli.terminal import printable, progress_bar
from probing.schema import Notice
from probing.spec import Options, RunSpec
from probing_data.errors import InputError
from probing_data.tables import Columns, read_words


@with_options("columns", *Columns.options())
@with_options("options", *Options.options(), *RunSpec.options("layers"))
def embed(
    model: parameters.Model,
    words: Annotated[Path, Option(metavar="FILE", help="One word a line, or a table.")],
    out: Annotated[Path, Option(metavar="FILE.npz", help="Where to write the arrays.")],
    options: dict[str, Any],
    columns: dict[str, Any],
    checkpoint: Annotated[
        str | None, Option(metavar="PATH", help="Use this earlier state of MODEL.")
    ] = None,
) -> None:
    """Write the vectors that a probe would see: one array a layer, `found` and `words`."""
    import numpy as np

    from probing.sources.static.word_list import WORDS

    check_destination(out, model, words, checkpoint or model)
    listed, how_read = read_words(words, Columns(**columns))
    if how_read:
        print(printable(how_read), file=sys.stderr)
    notices: list[Notice] = []
    with progress_bar() as progress:
        arrays = probing.embed(
            model,
            listed,
            checkpoint=checkpoint,
            progress=progress,
            on_notice=notices.append,
            **options,
        )
    if WORDS in arrays:
        raise InputError(f"A layer is called '{WORDS}', as the list of words is. Use --layers.")
    arrays[WORDS] = np.array(listed)
    with saving(Output(out, lambda file: np.savez(file, allow_pickle=False, **arrays))):
        print_notices(notices)
    print(
        f"Wrote {out}: {arrays['found'].sum():,} of {len(listed):,} words found.", file=sys.stderr
    )
