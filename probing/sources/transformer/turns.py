"""Threads that run one at a time, and hand over to each other in a fixed order."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_thread = threading.local()


def in_turns(run: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`run` each item in a thread of its own, up to its next `hand_over` at a time."""
    ring = _Ring(len(items))

    def member(number: int) -> R:
        _thread.ring = ring
        try:
            ring.wait_for_turn(number)
            return run(items[number])
        finally:
            del _thread.ring
            ring.leave(number)

    with ThreadPoolExecutor(len(items)) as pool:
        try:
            members = [pool.submit(member, number) for number in range(len(items))]
            for finished in as_completed(members):
                finished.result()
        finally:
            ring.stop()  # after an error or Ctrl-C, the others need not finish
    return [each.result() for each in members]


def hand_over() -> None:
    """Let each of the other threads have its turn, if this one runs `in_turns`."""
    if ring := getattr(_thread, "ring", None):
        ring.hand_over()


class _Ring:
    def __init__(self, size: int) -> None:
        self._order = deque(range(size))  # the first one runs
        self._changed = threading.Condition()
        self._is_stopped = False

    def wait_for_turn(self, number: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_stopped or self._order[0] == number)
        if self._is_stopped:
            raise CancelledError

    def hand_over(self) -> None:
        with self._changed:
            number = self._order[0]
            self._order.rotate(-1)
            self._changed.notify_all()
        self.wait_for_turn(number)

    def leave(self, number: int) -> None:
        with self._changed:
            self._order.remove(number)
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()
