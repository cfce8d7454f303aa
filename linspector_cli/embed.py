"""`linspector embed`"""

import sys
from collections.abc import Sequence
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
from probing_data.tables.sentences import read_sentences, read_words_in_sentences
from probing_data.task import InSentence, word_of


@with_options("columns", *Columns.options())
@with_options("options", *Options.options(), *RunSpec.options("layers"))
def embed(
    model: parameters.Model,
    out: Annotated[Path, Option(metavar="FILE.npz", help="Where to write the arrays.")],
    options: dict[str, Any],
    columns: dict[str, Any],
    words: Annotated[
        Path | None,
        Option(metavar="FILE", help="One word a line, or a table, perhaps of sentence and index."),
    ] = None,
    sentences: Annotated[
        Path | None, Option(metavar="FILE", help="One sentence a line, or a table.")
    ] = None,
    checkpoint: Annotated[
        str | None, Option(metavar="PATH", help="Use this earlier state of MODEL.")
    ] = None,
) -> None:
    """Write the vectors that a probe would see: one array a layer, `found` and `words`."""
    import numpy as np

    from probing.sources.static.word_list import WORDS

    if not (path := words or sentences) or (words and sentences):
        raise InputError("Give either --words or --sentences.")
    check_destination(out, model, path, checkpoint or model)
    listed, how_read = _read(path, Columns(**columns), whole_sentences=bool(sentences))
    if how_read:
        print(printable(how_read), file=sys.stderr)
    notices: list[Notice] = []
    with progress_bar() as progress:
        arrays = probing.embed(
            model,
            listed,
            sentences=bool(sentences),
            checkpoint=checkpoint,
            progress=progress,
            on_notice=notices.append,
            **options,
        )
    lists = {WORDS: np.array(list(map(word_of, listed)))}
    if in_context := [each for each in listed if isinstance(each, InSentence)]:
        lists["sentences"], lists["indices"] = map(np.array, zip(*in_context, strict=True))
    for name in lists.keys() & arrays.keys():
        raise InputError(f"A layer is called '{name}', as the list of {name} is. Use --layers.")
    arrays |= lists
    with saving(Output(out, lambda file: np.savez(file, allow_pickle=False, **arrays))):
        print_notices(notices)
    counts = f"{arrays['found'].sum():,} of {len(listed):,} {'sentences' if sentences else 'words'}"
    print(f"Wrote {out}: {counts} found.", file=sys.stderr)


def _read(
    path: Path, columns: Columns, *, whole_sentences: bool
) -> tuple[Sequence[str | InSentence], str]:
    if whole_sentences:
        return read_sentences(path, columns)
    return read_words_in_sentences(path, columns) or read_words(path, columns)
