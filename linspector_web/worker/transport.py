"""kombu's filesystem transport, with messages that appear whole or not at all.

kombu creates a message's file and then writes it. A reader that comes in between, or after a
crash, finds it empty and stops the worker.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        try:
            draft.write_text(dumps(message))
            draft.rename(f"{draft}.{queue}.msg")
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError:  # damaged by a power cut; the next sweep finds the run
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
