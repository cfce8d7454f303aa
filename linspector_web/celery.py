"""The Celery application, which config/services.py starts as a worker and as a scheduler."""

import os
from typing import Any

from amqp.exceptions import AMQPError
from celery import Celery
from django.conf import settings
from kombu import Exchange, Queue
from kombu.common import Broadcast
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "linspector_web.settings")

RUN, SWEEP = "linspector.run", "linspector.sweep"  # the tasks
SWEEPS = "linspector"  # the queue that every worker listens to, beside those of its runs
# kombu wraps only what a retry might cure, and so not a refusal such as a wrong password.
BROKER_ERRORS = (OperationalError, AMQPError, OSError)

app = Celery("linspector", include=["linspector_web.worker.consumer"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.add_defaults
def _queues_and_schedule() -> dict[str, Any]:
    # Unless it expires, a dead worker's queue outlasts a crash of RabbitMQ, and fills for ever.
    own_queue = Broadcast(SWEEPS, expires=300)
    sweeps = Queue(SWEEPS, Exchange(SWEEPS)) if settings.EMBEDDED_BROKER else own_queue
    return {
        "task_queues": [sweeps, *(Queue(name, Exchange(name), name) for name in settings.SLOTS)],
        "task_default_queue": SWEEPS,
        # Celery's senders declare nothing for a broadcast, and a worker may not have started yet.
        "task_routes": {SWEEP: {"queue": SWEEPS, "declare": [sweeps.exchange]}},
        "beat_scheduler": "celery.beat:Scheduler",  # keeps no file, so a kill damages none
        "beat_schedule": {
            "sweep": {
                "task": SWEEP,
                "schedule": settings.LEASE_SECONDS / 6,
                "options": {"expires": settings.LEASE_SECONDS},
            }
        },
    }
