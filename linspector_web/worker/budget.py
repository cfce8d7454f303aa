"""The memory that the jobs of one process share. One that runs alone may have all of it."""

from collections.abc import Iterator
from contextlib import contextmanager

SHARES = 8  # a job within one of them is small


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
        """If together they hold too much, the youngest that is not small must end."""
        held = self.held.copy()
        if sum(held.values()) <= self.size:
            return False
        small = self.size / max(len(held), SHARES)
        return job == [each for each in held if held[each] > small][-1]
