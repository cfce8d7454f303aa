"""The `linspector` command. A subcommand imports its heavy parts only when it runs."""

import atexit
import gc
import os
import sys
import threading
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from linspector_cli.repeats import refuse_repeats
from linspector_cli.streams import guard_streams, stdout_failure
from linspector_cli.terminal import printable
from probing.process import tune_own_process
from probing.version import __version__
from probing_data.errors import InputError

INTERRUPTED = 130  # the exit code after Ctrl-C
# Each is a module here, with a function of its name or a group of commands named `app`.
SUBCOMMANDS = (
    "probe",
    "example",
    "layers",
    "embed",
    "predict",
    "pairs",
    "intervene",
    "compare",
    "study",
    "units",
    "serve",
    "cache",
    "tasks",
    "textcnn",
)


def make_app(subcommands: Iterable[str] = SUBCOMMANDS) -> typer.Typer:
    app = typer.Typer(
        callback=linspector,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in subcommands:
        module = import_module(f"linspector_cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    refuse_repeats(app)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"linspector {__version__}")
        raise typer.Exit


def linspector(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find out what word vectors and language models know about language."""


def main() -> None:
    tune_own_process()
    atexit.register(gc.freeze)
    guard_streams()
    named = [name for name in sys.argv[1:2] if name in SUBCOMMANDS]
    try:
        make_app(named or SUBCOMMANDS)(prog_name="linspector")
    except InputError as error:
        _fail(str(error))
    except SystemExit as end:
        if end.code == INTERRUPTED:
            _leave_threads()
        raise
    finally:
        if failure := stdout_failure():
            _fail(f"Cannot write to stdout: {failure.strerror}.")


def _leave_threads() -> None:
    """Python would wait for a fit that is under way. What is finished has been stored."""
    if any(not each.daemon for each in threading.enumerate() if each != threading.main_thread()):
        sys.stdout.flush()
        os._exit(INTERRUPTED)


def _fail(message: str) -> NoReturn:
    print(f"Error: {printable(message)}", file=sys.stderr)
    sys.exit(2)
