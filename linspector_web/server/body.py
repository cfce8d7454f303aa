"""A request's body, as the file that Django reads."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from django.conf import settings
from django.db import connections

from linspector_web.server.turns import Turns

Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]


class Body:
    """While its reader waits for the client, it has no turn and no database connection."""

    def __init__(self, receive: Receive, turns: Turns, visitor: str) -> None:
        self._receive, self._turns, self._visitor = receive, turns, visitor
        self._loop = asyncio.get_running_loop()
        self._arrived = bytearray()
        self._is_whole = self._is_cut = False

    def read(self, size: int) -> bytes:
        """Fewer bytes only at the end. What came before a cut is given first, then an error."""
        if self._lacks(size):
            connections.close_all()
            asyncio.run_coroutine_threadsafe(self._wait_for(size), self._loop).result()
        if self._is_cut and not self._arrived:
            raise ConnectionError("The connection dropped, or stood still for too long.")
        block = bytes(memoryview(self._arrived)[:size])
        del self._arrived[:size]
        return block

    readline = read  # Django wants it to be there, and reads forms and JSON without it

    def _lacks(self, size: int) -> bool:
        return len(self._arrived) < size and not (self._is_whole or self._is_cut)

    async def _wait_for(self, size: int) -> None:
        self._turns.give_back(self._visitor)
        try:
            while self._lacks(size):
                async with asyncio.timeout(settings.STALL_SECONDS):
                    message = await self._receive()
                self._arrived += message.get("body", b"")
                self._is_cut = message["type"] == "http.disconnect"
                self._is_whole = not message.get("more_body")
        except TimeoutError:
            self._is_cut = True
        finally:
            await self._turns.take(self._visitor)
