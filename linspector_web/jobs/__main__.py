"""The child's side of the conversation with worker/child.py."""

import gc
import json
import os
import pickle
import re
import sys
import threading
import traceback
from dataclasses import asdict
from importlib import import_module
from typing import Any

from linspector_web.jobs.job import Job, Order
from probing_data.errors import InputError
from probing_data.home import home, servers_fault
from probing_data.tables import ColumnQuestion


def main() -> None:
    gc.set_threshold(200_000)  # as the command does
    # Libraries print, so messages get a channel of their own.
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(**message: Any) -> None:
        channel.write(json.dumps(message, allow_nan=False) + "\n")
        channel.flush()

    told = ("", 0.0)

    def progress(step: str, done: float) -> None:
        nonlocal told
        if told != (told := (step, round(done, 2))):
            send(step=step, done=told[1])

    order: Order = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    job = Job(order.files, order.sources, order.scratch, progress, send)
    try:
        order.scratch.mkdir(exist_ok=True)
        result = import_module(order.module).run(order.request, job)
        send(result=result.to_dict() if hasattr(result, "to_dict") else asdict(result))
    except Exception as error:
        question = _storable(asdict(error)) if isinstance(error, ColumnQuestion) else None
        send(error=_storable(_explain(error)), question=question)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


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


def _storable(value: Any) -> Any:
    """Without the characters that a database refuses, which a quoted file may hold."""
    if isinstance(value, dict):
        return {name: _storable(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_storable, value))
    return re.sub("[\0\ud800-\udfff]", "\ufffd", value) if isinstance(value, str) else value


main()
