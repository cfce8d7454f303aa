"""The embedded broker: a kombu transport with a folder for each queue and a file for each message.

kombu's own filesystem transport creates a file and then writes it, so a reader can find it empty
and stop the worker. Its SQL transport takes a write lock for each look at each queue, and keeps
every message for ever.
"""

import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    """These three methods are what kombu asks of a virtual transport."""

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        name = f"{time.time_ns()}_{uuid.uuid4()}"
        folder, draft = Path(settings.QUEUE_ROOT, queue), Path(settings.QUEUE_ROOT, name)
        folder.mkdir(exist_ok=True)
        try:
            draft.write_text(dumps(message))
            draft.rename(folder / name)
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for name in sorted(_messages(queue)):
            # Another worker was quicker, or a power cut damaged it and a sweep sends another.
            with suppress(FileNotFoundError, ValueError):
                content = (path := Path(settings.QUEUE_ROOT, queue, name)).read_bytes()
                path.unlink()
                return loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(_messages(queue))


def _messages(queue: str) -> list[str]:
    """An idle worker asks a hundred times a second, and pathlib would double the cost."""
    try:
        return os.listdir(f"{settings.QUEUE_ROOT}/{queue}")  # noqa: PTH208
    except FileNotFoundError:
        return []


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "files"
    polling_interval = 0.04
