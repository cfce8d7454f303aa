"""Make a language's tasks ready, before anything is uploaded."""

from contextlib import suppress
from typing import Any

from linspector_web.jobs.job import Job
from probing_data import find_language
from probing_data.download import DataUnavailableError
from probing_data.selection import choose_tasks
from probing_data.suites import find_suite


def run(job: Job) -> dict[str, Any]:
    """The tasks that are ready, and if some are not, why. With none ready, the run fails."""
    suite, language = find_suite(job.parameters["suite"]), find_language(job.parameters["language"])
    wanted = choose_tasks(suite, language, job.parameters["tasks"])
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
        return {"tasks": ready, "error": str(error)}
    return {"tasks": wanted, "error": ""}
