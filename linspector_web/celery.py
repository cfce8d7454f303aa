"""The Celery application: `celery -A linspector_web worker -P eventlet`, and `… beat`."""

import os
from typing import Any

from celery import Celery
from django.conf import settings
from kombu import Queue
from kombu.common import Broadcast

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "linspector_web.settings")

QUEUE = "linspector"

app = Celery("linspector", include=["linspector_web.worker.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.add_defaults
def _queue_and_schedule() -> dict[str, Any]:
    # A message only says that there is work, and every worker hears it: see worker/tasks.py.
    queue = Queue(QUEUE) if settings.EMBEDDED_BROKER else Broadcast(QUEUE)
    return {
        "task_queues": [queue],
        "task_default_queue": QUEUE,
        "beat_scheduler": "celery.beat:Scheduler",  # keeps no file, so a kill damages none
        "beat_schedule": {
            "sweep": {
                "task": "linspector_web.worker.tasks.sweep",
                "schedule": settings.LEASE_SECONDS / 6,
                "options": {"expires": settings.LEASE_SECONDS},
            }
        },
    }
