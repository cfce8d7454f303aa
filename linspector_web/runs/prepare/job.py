"""Make a language's tasks ready, before anything is uploaded."""

from contextlib import suppress
from dataclasses import dataclass

from linspector_web.jobs.job import Job
from linspector_web.runs.prepare import PrepareRequest
from probing_data import find_language
from probing_data.download import DataUnavailableError
from probing_data.remedies import in_page
from probing_data.selection import choose_tasks
from probing_data.suites import find_suite


@dataclass(frozen=True)
class ReadyTasks:
    tasks: list[str]
    error: str = ""  # why some are not ready


def run(request: PrepareRequest, job: Job) -> ReadyTasks:
    """With no task ready, the run fails."""
    suite, language = find_suite(request.suite), find_language(request.language)
    wanted = choose_tasks(suite, language, request.tasks)
    missing = [task for task in wanted if not suite.is_ready(language.code, task)]
    try:
        if missing:
            suite.load(language, missing, job.progress)
    except DataUnavailableError as error:
        for task in missing if error.only_this_file else ():
            with suppress(DataUnavailableError):
                suite.load(language, [task], job.progress)
        if not (ready := [task for task in wanted if suite.is_ready(language.code, task)]):
            raise
        return ReadyTasks(ready, in_page(str(error)))
    if request.use == "units":
        from probing.units.checks import check_task

        for loaded in suite.load(language, wanted, job.progress):
            check_task(loaded)
    return ReadyTasks(wanted)
