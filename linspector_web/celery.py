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

QUEUE = "linspector"
# kombu wraps only what a retry might cure, and so not a refusal such as a wrong password.
BROKER_ERRORS = (OperationalError, AMQPError, OSError)

app = Celery("linspector", include=["linspector_web.worker.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.add_defaults
def _queue_and_schedule() -> dict[str, Any]:
    # A message only says that there is work, so every worker hears it: see worker/tasks.py.
    # Unless it expires, a dead worker's queue outlasts a crash of RabbitMQ, and fills for ever.
    own_queue = Broadcast(QUEUE, expires=300)
    queue = Queue(QUEUE, Exchange(QUEUE)) if settings.EMBEDDED_BROKER else own_queue
    return {
        "task_queues": [queue],
        "task_default_queue": QUEUE,
        # Celery's senders declare nothing for a broadcast, and a worker may not have started yet.
        "task_routes": {"*": {"queue": QUEUE, "declare": [queue.exchange]}},
        "beat_scheduler": "celery.beat:Scheduler",  # keeps no file, so a kill damages none
        "beat_schedule": {
            "sweep": {
                "task": "linspector_web.worker.tasks.sweep",
                "schedule": settings.LEASE_SECONDS / 6,
                "options": {"expires": settings.LEASE_SECONDS},
            }
        },
    }
