"""Make a language's tasks ready, before anything is uploaded."""

from typing import Any

from linspector_web.jobs.job import Job
from probing_data import load_tasks


def run(job: Job) -> dict[str, Any]:
    _, tasks = load_tasks(**job.parameters, progress=job.progress)
    return {"tasks": [task.id for task in tasks]}
