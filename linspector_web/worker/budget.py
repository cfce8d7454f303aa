"""The memory that the jobs of one process share. One that runs alone may have all of it."""

from collections.abc import Iterator
from contextlib import contextmanager


class Budget:
    def __init__(self, size: int) -> None:
        self.size = size
        self.held: dict[int, int] = {}  # by the process ids of the jobs, oldest first

    @contextmanager
    def shared_with(self, job: int) -> Iterator[None]:
        self.held[job] = 0
        try:
            yield
        finally:
            del self.held[job]

    def must_yield(self, job: int) -> bool:
        """If together they hold too much, the youngest with more than an equal share must end."""
        held = self.held.copy()
        if sum(held.values()) <= self.size:
            return False
        return job == [each for each in held if held[each] * len(held) > self.size][-1]
