"""The child's side of the conversation with worker/child.py."""

import os
import pickle
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib import import_module
from typing import Any

from linspector_web.jobs.job import Job, Order, TooSlowError, storable_json
from probing.process import tune_own_process
from probing_data import waiting
from probing_data.errors import InputError
from probing_data.home import home, servers_fault
from probing_data.tables import ColumnQuestion

ALMOST = 0.99  # only a run that has ended is all done


def main() -> None:
    tune_own_process()
    # Libraries print, so messages get a channel of their own.
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(**message: Any) -> None:
        channel.write(storable_json(message) + "\n")
        channel.flush()

    told = ("", 0.0)

    def progress(step: str, done: float) -> None:
        nonlocal told
        if told != (told := (step, min(round(done, 2), ALMOST))):
            send(step=step, done=told[1])

    go_on = threading.Semaphore(0)

    @contextmanager
    def without_slot() -> Iterator[None]:
        send(downloading=True)
        try:
            yield
        finally:
            send(downloading=False)
            go_on.acquire()

    waiting.for_download = without_slot
    order: Order = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_listen_to_parent, args=[go_on], daemon=True).start()
    job = Job(order.files, order.sources, order.scratch, progress, send, order.queue)
    try:
        order.scratch.mkdir(exist_ok=True)
        result = import_module(order.module).run(order.request, job)
        result = result.to_dict() if hasattr(result, "to_dict") else result
        send(result=result if isinstance(result, dict) else asdict(result))
    except TooSlowError:
        send(too_slow=True)
    except Exception as error:
        question = asdict(error) if isinstance(error, ColumnQuestion) else None
        send(error=_explain(error), question=question, is_curable=_is_curable(error))


def _listen_to_parent(go_on: threading.Semaphore) -> None:
    """A byte says that the job has its slot again. The end of the pipe says the parent is dead."""
    while os.read(sys.stdin.fileno(), 1):
        go_on.release()
    os._exit(1)


def _is_curable(error: Exception) -> bool:
    """Whether the uploads are worth keeping. On a full disk, their room is what is missing."""
    return isinstance(error, InputError) and error.is_curable and not servers_fault(error, home())


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        # A message may quote a library's, with paths in it.
        return re.sub(re.escape(str(home())) + r"(/[^/\s]+)*/", "", str(error))
    if fault := servers_fault(error, home()):
        return fault
    traceback.print_exception(error)
    return (
        f"Linspector failed unexpectedly ({type(error).__name__}). That is our fault, not your "
        "file's. The server's log has the details; please tell the site's operator."
    )


main()
