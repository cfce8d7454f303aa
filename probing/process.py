"""Settings of the whole process. Libraries read them once, and the user's own values hold."""

import gc
import os

KEPT_KERNELS = "64"


def limit_spinning() -> None:
    """Let torch's idle threads sleep soon. It has no effect once torch is imported.

    By default they spin for milliseconds. Where another program uses a core too, the thread that
    they wait for does not get to run, and small operations take many times as long.
    """
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")  # Linux
        os.environ.setdefault("KMP_BLOCKTIME", "1")  # macOS and Windows, in milliseconds


def tune_own_process() -> None:
    """For the command and the site's jobs. A program that imports us may need other settings."""
    # Imports and tasks make many objects and no garbage, so the collector would work in vain.
    gc.set_threshold(200_000)
    # torch and oneDNN each keep 1,024 kernels. Each length of sentence has its own, and together
    # they would take hundreds of megabytes.
    os.environ.setdefault("LRU_CACHE_CAPACITY", KEPT_KERNELS)
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", KEPT_KERNELS)
