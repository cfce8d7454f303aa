"""The child's side of the conversation with child.py."""

import gc
import json
import os
import re
import sys
import threading
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any

from linspector_web.disk import DISK_FULL, is_disk_full
from linspector_web.jobs.job import Job, UploadedFile
from probing_data.errors import InputError
from probing_data.home import home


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

    order = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    files = {upload: UploadedFile(**file) for upload, file in order["files"].items()}
    scratch = Path(order["scratch"])
    job = Job(order["parameters"], files, order["sources"], scratch, progress, send)
    try:
        scratch.mkdir(exist_ok=True)
        send(result=import_module(order["job"]).run(job))
    except Exception as error:
        send(error=_explain(error))


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        # A message may quote a library's, with paths in it or bytes that no database stores.
        message = re.sub(re.escape(str(home())) + r"(/[^/\s]+)*/", "", str(error))
        return re.sub("[\0\ud800-\udfff]", "\ufffd", message)
    if is_disk_full(error):
        return DISK_FULL
    traceback.print_exception(error)
    return (
        f"Linspector failed unexpectedly ({type(error).__name__}). That is our fault, not your "
        "file's. The server's log has the details; please tell the site's operator."
    )


main()
