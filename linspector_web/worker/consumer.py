"""The part of a Celery worker that takes tasks from the broker.

Celery has one limit for all of a worker's queues, and fetches tasks ahead, which RabbitMQ takes
back if they stay unacknowledged. Ours listens to a queue only while it has a free slot for it, and
acknowledges at once. So a run that waits is a task in the broker, where any worker can get it.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from celery import signals
from celery.worker import consumer, state
from django.conf import settings

from linspector_web.celery import RUN, SWEEPS, app
from linspector_web.worker import attempt, slots, tasks

IDLE_SECONDS = 0.25  # between looks for a signal to stop
FULL_SECONDS = 0.02  # between looks for a slot that has become free


class Consumer(consumer.Consumer):
    connection: Any
    task_consumer: Any

    def __init__(self, on_task_request: Callable[[Any], None], **options: Any) -> None:
        self.hand_to_pool = on_task_request
        options["initial_prefetch_count"] = 1
        super().__init__(self.receive, **options)

    def loop(self, *_: Any) -> None:
        """In place of Celery's, which would notice a free slot only after two seconds."""
        handle, messages = self.create_task_handler(), deque[Any]()
        self.task_consumer.on_message = messages.append
        self.task_consumer.consume()
        self.on_ready()
        while True:
            state.maybe_shutdown()  # it raises
            self.connection.heartbeat_check()
            hears_all = self.listen()
            if messages:
                handle(messages.popleft())
                continue
            with suppress(TimeoutError):
                self.connection.drain_events(timeout=IDLE_SECONDS if hears_all else FULL_SECONDS)

    def receive(self, request: Any) -> None:
        try:
            if request.name == RUN:
                slots.reserve(request.args[0], request.id)
                self.listen()  # first, because the broker answers an acknowledgement with the next
            request.acknowledge()
        finally:
            self.hand_to_pool(request)

    def listen(self) -> bool:
        """To the queues with a free slot. Says whether that is all of them."""
        hears_all = True
        for queue in slots.taken_from:
            has_room = slots.has_room(queue) and not attempt.stopping.is_set()
            if has_room != self.task_consumer.consuming_from(queue):
                (self.add_task_queue if has_room else self.cancel_task_queue)(queue)
            hears_all &= has_room
        return hears_all


@signals.celeryd_init.connect
def _choose_queues(**_: Any) -> None:
    app.amqp.queues.select(settings.WORKER_QUEUES)  # Celery's own -Q comes later, and wins


@signals.worker_init.connect
def _set_up(sender: Any, **_: Any) -> None:
    queues = app.amqp.queues
    slots.taken_from += [queue for queue in queues.consume_from if settings.SLOTS.get(queue)]
    queues.select([*slots.taken_from, SWEEPS])
    sender.use_eventloop = False


@signals.worker_ready.connect
def _start(**_: Any) -> None:
    tasks.sweep.delay()


@signals.worker_shutting_down.connect
def _stop(**_: Any) -> None:
    attempt.stopping.set()
