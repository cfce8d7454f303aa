"""The types of run. Each is a package here, whose name is its `kind` in the API.

    __init__.py   `REQUEST`, a subclass of `RunRequest`
    job.py        `run(request, job)`, which a child process calls, and which returns the result
    page.py       `PAGE`, a `ResultPage`, if the run lasts

Nothing here imports Django, so a job starts as quickly as the command does.
"""
