"""The child process in which a job runs. Nothing here imports Django."""
