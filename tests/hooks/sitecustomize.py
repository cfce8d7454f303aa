"""Python runs this as each process of a test's site starts. See `Site.hold`."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

if "linspector_web.jobs" in sys.orig_argv:
    with suppress(FileNotFoundError):
        Path(os.environ["LINSPECTOR_HOME"], "hold-next-job").unlink()
        os.kill(os.getpid(), signal.SIGSTOP)
