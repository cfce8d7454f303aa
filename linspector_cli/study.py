"""`linspector study`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option

from linspector_cli.exports import Exports, with_export_options
from linspector_cli.parameters import with_options
from linspector_cli.repeats import takes_several
from linspector_cli.report_table import print_notices, print_study
from linspector_cli.terminal import printable, progress_bar
from linspector_web.pages.exports import FORMS
from probing.studies.spec import StudySpec
from probing_data.tables import Columns

if TYPE_CHECKING:
    from probing.studies.gather import RunResult

COLUMNS_LAST = sorted(StudySpec.all_options(), key=Columns.options().__contains__)
LISTS = ("--model", "--language", "-l", "--tasks", "--task-dir", "--pairs", "--layers")


@takes_several(*LISTS, but=".toml")
@with_export_options
@with_options("options", *COLUMNS_LAST)
def study(
    context: Context,
    options: dict[str, Any],
    file: Annotated[
        Path | None,
        Argument(metavar="[STUDY.toml]", help="The study's options. Those given here overrule it."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write the reports, tables and figures there.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only check the input, and say what would run.")
    ] = False,
    server: Annotated[
        str | None, Option(metavar="URL", help="Upload the files to this site, and run it there.")
    ] = None,
    **destinations: str | None,
) -> None:
    """Probe several models in several languages, and rank them. Exits with 1 if a run fails."""
    from linspector_cli.remote.study import plan_on_server, study_on_server
    from probing.studies.file import read_options
    from probing.studies.folder import StudyFolder
    from probing.studies.plan import plan_study
    from probing.studies.run import run_study

    typed = {name: value for name, value in options.items() if _was_typed(context, name)}
    spec = StudySpec.of(**(read_options(file) if file else {}) | typed)
    inputs = (*(each.model for each in spec.models), *spec.own_files, *filter(None, [file]))
    exports = Exports(destinations, *inputs)
    with progress_bar() as progress:
        plan = plan_on_server(spec, progress) if server else plan_study(spec, progress)
    print(printable("\n".join(plan.describe())), file=sys.stdout if dry_run else sys.stderr)
    if dry_run:
        return
    folder = StudyFolder(out, plan) if out else None

    def finished(run: "RunResult") -> None:
        if folder:
            folder.add(run)
        if run.error:
            print(printable(f"Failed: {run.model} in {run.language}: {run.error}"), file=sys.stderr)

    with progress_bar() as progress:
        if server:
            result = study_on_server(server, plan, progress, finished, _print_link)
        else:
            result = run_study(plan, progress, finished)
        if folder:
            folder.finish(result, FORMS, progress)
    with exports.saving(result):
        print_notices(result.notices)
        if not exports.use_stdout:
            print_study(result)
    if folder:
        folder.raise_problems()
    if result.has_failures:
        raise Exit(1)


def _print_link(link: str) -> None:
    print(printable(f"The study's page: {link}"), file=sys.stderr)


def _was_typed(context: Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"
