"""Python runs this as each process of a test's site starts. See `Site.hold`."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path


def watch_progress(share, home):
    """The first job to get so far freezes. Each job notes its steps in a file named by its id."""
    from linspector_web.jobs import job

    encode = job.storable_json

    def note_and_encode(message):
        if "step" in message:
            with (home / f"steps-{os.getpid()}").open("a") as steps:
                print(message["step"], file=steps)
            if message["done"] >= share and not (home / "held").exists():
                (home / "held").touch()
                os.kill(os.getpid(), signal.SIGSTOP)
        return encode(message)

    job.storable_json = note_and_encode


if "linspector_web.jobs" in sys.orig_argv:
    with suppress(FileNotFoundError):
        ballast = b"x" * int(Path(os.environ["LINSPECTOR_HOME"], "ballast").read_text())
    with suppress(FileNotFoundError):
        Path(os.environ["LINSPECTOR_HOME"], "hold-next-job").unlink()
        os.kill(os.getpid(), signal.SIGSTOP)
    with suppress(FileNotFoundError):
        share = Path(os.environ["LINSPECTOR_HOME"], "hold-at").read_text()
        watch_progress(float(share), Path(os.environ["LINSPECTOR_HOME"]))
