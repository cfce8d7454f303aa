"""How much memory a fit needs. Large fits wait for each other, and one too large is refused."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from probing.probes.examples import EncodedTask
from probing.probes.solver import MEMORY
from probing_data import memory
from probing_data.cores import cores
from probing_data.errors import InputError

GB = 10**9
SMALL = 50_000_000  # bytes that are not worth a look at the machine
SHARED = 0.25  # of the limit, for fits that run together; the rest is for vectors and scoring
ROOM_PER_CORE = GB // 2  # for a probe on each core, even on the widest layers
FLOAT = 4

_room = threading.Condition()
_held: dict[int, int] = {}  # by thread


def solver_bytes(task: EncodedTask, features: int) -> int:
    """The arrays of classes × rows, and the remembered steps, of classes × features each."""
    outputs = max(len(task.classes), 1)
    return FLOAT * outputs * (5 * len(task.train) + (2 * MEMORY + 8) * features)


def fit_bytes(task: EncodedTask, width: int) -> int:
    """For vectors of that width, if the model knows every word."""
    features = len(task.train.targets) * width
    rows = len(task.train) + len(task.dev)
    return FLOAT * rows * features + solver_bytes(task, features)


def check_memory(needed: int, task: EncodedTask, features: str) -> None:
    """Refuse a `task` whose fit on such `features` needs more bytes than there are."""
    if needed < SMALL or needed <= (limit := memory.limit()):
        return
    labels = f" with {len(task.classes):,} labels" if task.has_classes else ""
    raise InputError(
        f"The task {task.task.id} needs about {needed / GB:.2f} GB of memory, for "
        f"{len(task.train):,} training rows{labels} and {features}, but the limit here is "
        f"{limit / GB:.2f} GB. Leave out this task, give it fewer rows or labels, choose narrower "
        "vectors, or run it on a machine with more memory."
    )


@contextmanager
def room_for(needed: int, task: EncodedTask, features: str) -> Iterator[None]:
    """Wait until other threads' fits leave room. The arguments are those of `check_memory`."""
    check_memory(needed, task, features)
    if needed < SMALL or (thread := threading.get_ident()) in _held:
        yield
        return
    shared = min(SHARED * memory.limit(), ROOM_PER_CORE * max(cores(), 4))
    with _room:
        _room.wait_for(lambda: not _held or sum(_held.values()) + needed <= shared)
        _held[thread] = needed
    try:
        yield
    finally:
        with _room:
            del _held[thread]
            _room.notify_all()
