"""How many runs of each queue this worker does at a time."""

import threading
import time

from django.conf import settings

# A download that has lasted this long frees its job's slot, for so many jobs at once.
PATIENCE_SECONDS = 2
MAX_DOWNLOADS = 4

taken_from: list[str] = []  # this worker's queues
_free = {queue: threading.Semaphore(slots) for queue, slots in settings.SLOTS.items()}
_wanted = {queue: set[str]() for queue in settings.SLOTS}  # by the tasks that hold or await one
_downloads = threading.Semaphore(MAX_DOWNLOADS)


def has_room(queue: str) -> bool:
    return len(_wanted[queue]) < settings.SLOTS[queue]


def reserve(queue: str, task: str) -> None:
    _wanted[queue].add(task)


class Slot:
    """A task's right to compute."""

    def __init__(self, queue: str, task: str) -> None:
        self.queue, self.task = queue, task
        self.is_lent = False
        self.download_start: float | None = None

    def __enter__(self) -> "Slot":
        _free[self.queue].acquire()
        return self

    def __exit__(self, *error: object) -> None:
        (_downloads if self.is_lent else _free[self.queue]).release()
        _wanted[self.queue].discard(self.task)

    def lend_if_idle(self) -> None:
        """Let another run have it, if the job has only downloaded for a while."""
        if self.is_lent or self.download_start is None:
            return
        is_slow = time.monotonic() - self.download_start > PATIENCE_SECONDS
        if is_slow and _downloads.acquire(blocking=False):
            self.__exit__()
            self.is_lent = True

    def regain(self) -> bool:
        """Whether the job may compute again. It goes before the runs that have not started."""
        reserve(self.queue, self.task)
        if self.is_lent and _free[self.queue].acquire(blocking=False):
            _downloads.release()
            self.is_lent = False
        return not self.is_lent
