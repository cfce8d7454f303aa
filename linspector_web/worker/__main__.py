"""The worker on the eventlet pool, which must patch the standard library before all else."""

import warnings

with warnings.catch_warnings(action="ignore"):  # eventlet tells every user of its retirement
    import eventlet

eventlet.monkey_patch()

from linspector_web.celery import app  # noqa: E402

ALONE = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
app.worker_main(["--quiet", "worker", "--pool", "eventlet", *ALONE])
