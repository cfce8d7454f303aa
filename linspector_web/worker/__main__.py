"""The worker on the eventlet pool, which must patch the standard library before all else."""

import atexit
import gc
import warnings

with warnings.catch_warnings(action="ignore"):  # eventlet tells every user of its retirement
    import eventlet

eventlet.monkey_patch()

from django.conf import settings  # noqa: E402

from linspector_web.celery import app  # noqa: E402

ALONE = ["--without-mingle", "--without-gossip"]
# Heartbeats show Flower that the worker is there.
HEART = "--without-heartbeat" if settings.EMBEDDED_BROKER else "--heartbeat-interval=10"
atexit.register(gc.freeze)  # collecting at exit would be most of the wait after Ctrl-C
app.worker_main(["--quiet", "worker", "--pool", "eventlet", *ALONE, HEART])
