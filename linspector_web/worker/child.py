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
from typing import Any

from django.conf import settings

from linspector_web.config import memory
from linspector_web.jobs.job import Json, Order
from linspector_web.worker.budget import Budget
from linspector_web.worker.outcomes import (
    CrowdedOut,
    Died,
    Finished,
    Outcome,
    Refused,
    Stopped,
    TooSlow,
)
from linspector_web.worker.progress import RunProgress
from linspector_web.worker.slots import Slot

__all__ = ["Finished", "Refused", "supervise"]

TICK_SECONDS = 0.1
_SECRETS = {"DATABASE_URL", "CELERY_BROKER_URL", "LINSPECTOR_SECRET_KEY", "LINSPECTOR_ACCESS_KEY"}
_SECRETS |= {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}
_looks = Budget(settings.LOOK_MEMORY_BYTES)


def supervise(
    order: Order,
    watch: Callable[[RunProgress], bool],
    seconds: float,
    budget: Budget = _looks,
    slot: Slot | None = None,
) -> Outcome:
    """Run a job to its end. `watch` is told its progress, and says whether it should go on."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "linspector_web.jobs"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=1 << 16,  # eventlet's default is none, and lines would be read byte by byte
        env=_environment(order, budget),
        start_new_session=True,  # Ctrl-C is for the worker, which hands the run back
    )
    assert process.stdin
    try:
        with budget.shared_with(process.pid) as job:
            _tell(process, pickle.dumps(order))  # stdin stays open: the child ends when it closes
            return _follow(process, job, watch, seconds, budget, slot)
    finally:
        process.kill()
        process.wait()
        with suppress(BrokenPipeError):
            process.stdin.close()


def _environment(order: Order, budget: Budget) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _SECRETS} | {
        "TMPDIR": str(order.scratch),
        # A shared store would outlive the uploads, and its speed would tell what others have run.
        "LINSPECTOR_CACHE_DIR": str(order.store or order.scratch / "store"),
        "LINSPECTOR_MEMORY_GB": str(budget.size / settings.GB),
        # A visitor must not reach private models, with the operator's Hugging Face login or cache.
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "LINSPECTOR_FOR_VISITOR": "1",
    }


def _tell(process: "subprocess.Popen[bytes]", message: bytes) -> None:
    assert process.stdin
    with suppress(BrokenPipeError):
        process.stdin.write(message)
        process.stdin.flush()


def _forward(stream: Any, lines: "queue.Queue[bytes]") -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _follow(
    process: "subprocess.Popen[bytes]",
    job: str,
    watch: Callable[[RunProgress], bool],
    seconds: float,
    budget: Budget,
    slot: Slot | None,
) -> Outcome:
    lines: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
    deadline = time.monotonic() + seconds
    progress, details, title = RunProgress(), list[Json](), None
    awaiting_slot = 0  # downloads that have ended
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
                case {"error": message, "question": question, "is_curable": is_curable}:
                    return Refused(message, question, is_curable)
                case {"partial": partial}:
                    progress.partial.append(partial)
                case {"step": step, "done": done}:
                    progress.step, progress.done = step, done
                case {"too_slow": True}:
                    return TooSlow()
                case {"downloading": downloading}:
                    awaiting_slot += not downloading
                    if slot:
                        slot.download_start = time.monotonic() if downloading else None
        if slot:
            slot.lend_if_idle()
        if awaiting_slot and (not slot or slot.regain()):
            _tell(process, bytes(awaiting_slot))
            awaiting_slot = 0
        elif awaiting_slot:
            progress.step = "Downloaded. Waiting for another run to end"
        if time.monotonic() > deadline:
            return Refused(_past_limit(f"took longer than {seconds / 60:g} minutes"))
        budget.record(job, held := memory.held_by(process.pid))
        if held > budget.size:
            limit = f"{budget.size / settings.GB:.3g} GB"
            return Refused(_past_limit(f"needed more than {limit} of memory"))
        if others := budget.yields_to(job):
            return CrowdedOut(others)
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
