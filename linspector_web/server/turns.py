"""Who may run Django's code. A turn stands for a database connection, so there are few."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Turns:
    """No visitor can hold more than a quarter of them, or fill the line for the others."""

    def __init__(self, count: int) -> None:
        self._all = asyncio.Semaphore(count)
        self._own = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(count // 4))
        self._asked = Counter[str]()

    @asynccontextmanager
    async def held_by(self, visitor: str) -> AsyncIterator[None]:
        await self.take(visitor)
        try:
            yield
        finally:
            self.give_back(visitor)

    async def take(self, visitor: str) -> None:
        self._asked[visitor] += 1
        await self._own[visitor].acquire()
        await self._all.acquire()

    def give_back(self, visitor: str) -> None:
        self._all.release()
        self._own[visitor].release()
        self._asked[visitor] -= 1
        if not self._asked[visitor]:
            del self._asked[visitor], self._own[visitor]
