"""`linspector tasks`"""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

import typer

from linspector_cli.parameters import with_options
from linspector_cli.terminal import print_table, printable, progress_bar
from probing.spec import Options, RunSpec
from probing_data.build import build_tasks, require_tasks
from probing_data.catalogue import find_language, languages, task_kind
from probing_data.folders import write_tasks
from probing_data.progress import portion
from probing_data.selection import choose_tasks, load_tasks
from probing_data.suites import find_suite
from probing_data.summary import TaskSummary, summarise

app = typer.Typer(no_args_is_help=True, help="List, download and build probing tasks.")


@app.command("list")
@with_options("options", *Options.options("language"), *RunSpec.options("suite"))
def list_tasks(options: dict[str, Any]) -> None:
    """Show each language's tasks, or what the tasks of one language ask."""
    source, language = find_suite(options["suite"]), options["language"]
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
    print(printable(f"\n{source.credit_for(found.code)}"))


@app.command()
@with_options("options", *Options.options("language"), *RunSpec.options("suite", "tasks"))
def fetch(options: dict[str, Any]) -> None:
    """Download tasks now, to work with no network later. Default: every language."""
    language = options.pop("language")
    codes = [language] if language else list(find_suite(options["suite"]).offers())
    count = 0
    with progress_bar() as progress:
        for number, code in enumerate(codes):
            part = portion(progress, number / len(codes), (number + 1) / len(codes))
            count += len(load_tasks(code, progress=part, **options)[1])
    print(f"Tasks ready to use with no network: {count}.", file=sys.stderr)


@app.command()
def build(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE…", help="UniMorph files or CoNLL-U treebanks.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets one folder for each task.")],
    contextual: Annotated[
        bool, typer.Option("--contextual", help="Build a treebank's in-sentence tasks instead.")
    ] = False,
    frequencies: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Prefer the frequent words of this list.")
    ] = None,
    keep_marks: Annotated[
        bool, typer.Option("--keep-marks", help="Keep a dictionary's stress and vowel marks.")
    ] = False,
    keep_splits: Annotated[
        bool | None,
        typer.Option(
            "--keep-splits/--pool-splits",
            help="Keep a treebank's train, dev and test files apart, or split them afresh. "
            "Default: keep them for in-sentence tasks.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides the splits and the samples.")] = 0,
) -> None:
    """Build every task that the sources support, for use with --task-dir."""
    with progress_bar() as progress:
        built = build_tasks(
            sources,
            seed=seed,
            contextual=contextual,
            frequencies=frequencies,
            keep_marks=keep_marks,
            keep_splits=keep_splits,
            progress=progress,
        )
    write_tasks(require_tasks(built), out)
    skipped = defaultdict(list)
    for task, why in built.skipped.items():
        skipped[why].append(task)
    for why, tasks in skipped.items():
        print(printable(f"Skipped {', '.join(tasks)}: {why}."), file=sys.stderr)
    for note in built.notes:
        print(printable(note), file=sys.stderr)
    rows = [
        (summary.id, _labels(summary), *(f"{count:,}" for count in summary.rows.values()))
        for summary in map(summarise, built.tasks)
    ]
    print_table(("task", "labels", "train", "dev", "test"), rows, text_columns=1)


def _labels(summary: TaskSummary) -> str:
    if numbers := summary.numbers:
        return f"{numbers.least:g} to {numbers.greatest:g}"
    return f"{len(summary.classes):,} classes"
