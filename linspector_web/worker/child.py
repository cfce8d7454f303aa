"""Running a job in a child process, under caps on memory and time.

The child gets a pickled `Order` on stdin (see jobs/). It answers in lines of JSON, and never in
pickles, because it reads what visitors upload.
"""

import json
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from django.conf import settings

from linspector_web.config import memory
from linspector_web.jobs.job import Json, Order
from linspector_web.worker.progress import RunProgress

TICK_SECONDS = 0.1
_SECRETS = {"DATABASE_URL", "CELERY_BROKER_URL", "LINSPECTOR_SECRET_KEY", "LINSPECTOR_ACCESS_KEY"}
_SECRETS |= {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}


@dataclass(frozen=True)
class Finished:
    result: Json
    details: list[Json]
    title: str | None


@dataclass(frozen=True)
class Refused:
    """A failure that would happen again."""

    message: str
    question: Json | None = None  # the fields of a `ColumnQuestion`


class Died:
    """The process was killed from outside, or crashed."""


class Stopped:
    """The watcher asked for it."""


Outcome: TypeAlias = Finished | Refused | Died | Stopped


def supervise(order: Order, watch: Callable[[RunProgress], bool], seconds: float) -> Outcome:
    """Run a job to its end. `watch` is told its progress, and says whether it should go on."""
    environment = {name: value for name, value in os.environ.items() if name not in _SECRETS}
    environment["TMPDIR"] = str(order.scratch)
    # A visitor must not reach private models, with the operator's Hugging Face login or cache.
    environment |= {"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1", "LINSPECTOR_FOR_VISITOR": "1"}
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "linspector_web.jobs"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=1 << 16,  # eventlet's default is none, and lines would be read byte by byte
        env=environment,
        start_new_session=True,  # Ctrl-C is for the worker, which hands the run back
    )
    assert process.stdin
    lines: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
    try:
        with suppress(BrokenPipeError):
            process.stdin.write(pickle.dumps(order))
            process.stdin.flush()  # and it stays open: the child ends itself when it closes
        return _follow(process.pid, lines, watch, seconds)
    finally:
        process.kill()
        process.wait()
        with suppress(BrokenPipeError):
            process.stdin.close()


def _forward(stream: Any, lines: "queue.Queue[bytes]") -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _follow(
    pid: int, lines: "queue.Queue[bytes]", watch: Callable[[RunProgress], bool], seconds: float
) -> Outcome:
    deadline = time.monotonic() + seconds
    progress, details, title = RunProgress(), list[Json](), None
    while watch(progress):
        for line in _arrivals(lines):
            if not line.endswith(b"\n"):
                return Died()
            match json.loads(line):
                case {"result": result}:
                    return Finished(result, details, title)
                case {"detail": detail}:
                    details.append(detail)
                case {"title": found}:
                    title = found
                case {"error": message, "question": question}:
                    return Refused(message, question)
                case {"partial": partial}:
                    progress.partial.append(partial)
                case {"step": step, "done": done}:
                    progress.step, progress.done = step, done
        if time.monotonic() > deadline:
            return Refused(_past_limit(f"took longer than {seconds / 60:g} minutes"))
        if memory.held_by(pid) > settings.JOB_MEMORY_BYTES:
            limit = f"{settings.JOB_MEMORY_BYTES / settings.GB:.3g} GB"
            return Refused(_past_limit(f"needed more than {limit} of memory"))
    return Stopped()


def _arrivals(lines: "queue.Queue[bytes]") -> Iterable[bytes]:
    """The lines that come within one tick, each as soon as it comes."""
    end = time.monotonic() + TICK_SECONDS
    with suppress(queue.Empty):
        while (left := end - time.monotonic()) > 0:
            yield lines.get(timeout=left)


def _past_limit(what: str) -> str:
    return (
        f"The run {what}, which is this server's limit. Choose fewer tasks, layers or "
        "checkpoints, or use the `linspector` command on your own machine."
    )
