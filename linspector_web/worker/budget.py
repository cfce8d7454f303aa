"""The memory that jobs share: those of one process, and those of all workers on its host."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from linspector_web.worker.ledger import Ledger

SHARES = 8  # a job within one of them is small


class Budget:
    """A job that runs alone may have all of `size`."""

    def __init__(self, size: int, host: Ledger | None = None) -> None:
        self.size, self.host = size, host
        self.held: dict[str, int] = {}  # by the names of the jobs, oldest first

    @contextmanager
    def shared_with(self, pid: int) -> Iterator[str]:
        """Gives the job's name, which is unique on the host."""
        self.held[job := Ledger.name_of(pid)] = 0
        try:
            yield job
        finally:
            del self.held[job]
            if self.host:
                self.host.remove(job)

    def record(self, job: str, held: int) -> None:
        self.held[job] = held
        if self.host:
            self.host.record(job, held)

    def running(self) -> set[str]:
        return {*self.held, *(self.host.held() if self.host else ())}

    def yields_to(self, job: str) -> frozenset[str]:
        """The jobs for whose sake this one must end, if any."""
        if others := _yields_to(job, self.held.copy(), self.size):
            return others
        return _yields_to(job, self.host.held(), self.host.size) if self.host else frozenset()


def _yields_to(job: str, held: Mapping[str, int], size: int) -> frozenset[str]:
    """If together they hold too much, the youngest that is not small must end."""
    if sum(held.values()) <= size:
        return frozenset()
    small = size / max(len(held), SHARES)
    is_youngest = job == [each for each in held if held[each] > small][-1]
    return frozenset(held) - {job} if is_youngest else frozenset()
