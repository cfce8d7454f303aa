"""Leads one service's process group, and ends the group when `linspector serve` is gone.

It runs as a script, on the standard library alone. Its stdin is a pipe from `serve`, which brings
the service's process id and closes however `serve` ends. Its argument is the seconds that the
service gets to stop.
"""

import os
import signal
import sys
import time
from contextlib import suppress

if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    service = sys.stdin.read()
    os.killpg(0, signal.SIGTERM)
    deadline = time.monotonic() + float(sys.argv[1])
    with suppress(ProcessLookupError):
        while service and time.monotonic() < deadline:
            os.kill(int(service), 0)  # only asks whether it is there
            time.sleep(0.05)
    os.killpg(0, signal.SIGKILL)
