"""Sharing out numbered pieces of work that holds the interpreter, so that threads would not help.

The other processes are new interpreters. multiprocessing would either fork, which is unsafe beside
threads, or import the user's script once more. They only save time: what one of them fails to
deliver is done here, so every error is raised here too.
"""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Work: TypeAlias = Callable[[Iterable[int]], dict[int, T]]
MAX_PIECES = 256  # a number is one byte in a pipe, from which each process takes its next


def share_out(
    work: Work[T], numbers: range, processes: int, on_start: Callable[[int], None]
) -> list[T]:
    """The result for each of the `numbers`, from this process and `processes - 1` others.

    `work` is pickled. Each copy of it is called once, with rising numbers. `on_start` is told
    those that this process takes.
    """

    def announced(taken: Iterable[int]) -> Iterator[int]:
        for number in taken:
            on_start(number)
            yield number

    if processes < 2 or os.name != "posix":  # elsewhere a child cannot be handed a pipe
        return list(work(announced(numbers)).values())
    pickled = pickle.dumps(work, pickle.HIGHEST_PROTOCOL)
    with ExitStack() as end:
        queue, filling = os.pipe()
        end.callback(os.close, queue)
        os.write(filling, bytes(numbers))
        os.close(filling)
        others = []
        with suppress(OSError):
            for _ in range(processes - 1):
                others.append(_start(pickled, queue, end))
        results = work(announced(_taken_from(queue)))
        for other in others:
            if len(results) < len(numbers) and other.stdout:
                with suppress(Exception):  # bytes that are no pickle can raise anything
                    results |= pickle.load(other.stdout)
    if lost := [number for number in numbers if number not in results]:
        results |= pickle.loads(pickled)(lost)
    return [results[number] for number in numbers]


def _start(pickled: bytes, queue: int, end: ExitStack) -> "subprocess.Popen[bytes]":
    with tempfile.TemporaryFile() as work:  # a pipe would make us wait for the child's imports
        work.write(pickled)
        work.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as this; this.serve({queue})"],
            stdin=work,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pipesize=1 << 20,
            pass_fds=[queue],
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
                "OPENBLAS_NUM_THREADS": "1",  # its idle threads would spin on our cores
            },
        )
    end.enter_context(process)
    end.callback(process.kill)
    return process


def _taken_from(queue: int) -> Iterator[int]:
    while byte := os.read(queue, 1):
        yield byte[0]


def serve(queue: int) -> None:
    """What each other process does."""
    gc.disable()
    results = pickle.load(sys.stdin.buffer)(_taken_from(queue))
    pickle.dump(results, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
    sys.stdout.flush()
