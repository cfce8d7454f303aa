"""The `linspector` command. A subcommand imports its heavy parts only when it runs."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from linspector_cli import compare, embed, example, layers, probe, serve, tasks, textcnn, units
from linspector_cli.terminal import printable
from probing.version import __version__
from probing_data.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(probe.probe)
app.command()(example.example)
app.command()(layers.layers)
app.command()(embed.embed)
app.command()(compare.compare)
app.command()(units.units)
app.command()(serve.serve)
app.add_typer(tasks.app, name="tasks")
app.add_typer(textcnn.app, name="textcnn")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"linspector {__version__}")
        raise typer.Exit


@app.callback()
def linspector(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find out what word vectors and language models know about morphology."""


def main() -> None:
    # Imports and tasks make many objects and no garbage, so the collector would work in vain.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a result must not be lost to an ASCII locale
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="linspector")
    except InputError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
