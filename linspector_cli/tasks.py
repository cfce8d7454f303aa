"""`linspector tasks`"""

import sys

import typer

from linspector_cli import parameters
from linspector_cli.terminal import print_table, progress_bar
from probing_data.catalogue import find_language, languages, task_kind
from probing_data.progress import portion
from probing_data.selection import choose_tasks, load_tasks
from probing_data.suites import find_suite

app = typer.Typer(no_args_is_help=True, help="List, download and build probing tasks.")


@app.command("list")
def list_tasks(
    language: parameters.OptionalLanguage = None, suite: parameters.Suite = "published"
) -> None:
    """Show each language's tasks, or what the tasks of one language ask."""
    source = find_suite(suite)
    if language is None:
        offers = source.offers()
        rows = [
            (each.code, each.name, ", ".join(offers[each.code]))
            for each in languages()
            if each.code in offers
        ]
        print_table(("code", "language", "tasks"), rows, text_columns=3)
        return
    found = find_language(language)
    kinds = [task_kind(task) for task in choose_tasks(source, found, None)]
    ready = {kind.id: "yes" if source.is_ready(found.code, kind.id) else "no" for kind in kinds}
    print_table(
        ("task", "asks", "examples", "offline"),
        [(kind.id, kind.question, "; ".join(kind.examples), ready[kind.id]) for kind in kinds],
        text_columns=4,
    )


@app.command()
def fetch(
    language: parameters.OptionalLanguage = None,
    tasks: parameters.Tasks = None,
    suite: parameters.Suite = "published",
) -> None:
    """Download tasks now, to work with no network later. Default: every language."""
    codes = [language] if language else list(find_suite(suite).offers())
    count = 0
    with progress_bar() as progress:
        for number, code in enumerate(codes):
            part = portion(progress, number / len(codes), (number + 1) / len(codes))
            count += len(load_tasks(code, parameters.joined(tasks), suite=suite, progress=part)[1])
    print(f"Tasks ready to use with no network: {count}.", file=sys.stderr)
