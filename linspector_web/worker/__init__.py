"""The Celery worker. It only supervises: every job runs in a child process."""
