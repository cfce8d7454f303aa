"""What runs inside a child process: one module a kind of job, with `run(job) -> result`.

Nothing here imports Django, so a job starts as quickly as the command does.
"""
