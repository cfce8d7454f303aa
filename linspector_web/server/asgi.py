"""The application that the web server runs. All waiting for a client is done on its event loop.

Django's own ASGI handler would copy a whole upload before the view saw its first byte, and would
open a database connection for each request.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import connections

from linspector_web.security.owners import visitor_of
from linspector_web.server.body import Body, Message, Receive
from linspector_web.server.django_call import Answer, Environ, call_django, environ_of, has_body
from linspector_web.server.turns import Turns

Send: TypeAlias = Callable[[Message], Awaitable[None]]
Result = TypeVar("Result")
THREADS = 16  # for requests without a body, and as many again for those with one

_threads = ThreadPoolExecutor(THREADS)
_turns, _turns_with_body = Turns(THREADS), Turns(THREADS)
_open = Counter[str]()


async def application(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    environ = environ_of(scope)
    visitor = visitor_of(WSGIRequest(environ.copy()))
    if _open[visitor] >= settings.OPEN_REQUESTS_PER_VISITOR:
        await _send(_too_many(), send, visitor)
        return
    _open[visitor] += 1
    try:
        await _send(await _answer(environ, receive, visitor), send, visitor)
    finally:
        _open[visitor] -= 1
        if not _open[visitor]:
            del _open[visitor]


async def _answer(environ: Environ, receive: Receive, visitor: str) -> Answer:
    if not has_body(environ):
        return await _in_turn(visitor, lambda: call_django(environ))
    environ["wsgi.input"] = Body(receive, _turns_with_body, visitor)
    async with _turns_with_body.held_by(visitor):
        own_thread = ThreadPoolExecutor(1)  # which may wait for long, and costs little
        answer = own_thread.submit(_call_and_disconnect, environ)
        own_thread.shutdown(wait=False)
        return await asyncio.wrap_future(answer)


async def _in_turn(visitor: str, work: Callable[[], Result]) -> Result:
    async with _turns.held_by(visitor):
        return await asyncio.wrap_future(_threads.submit(work))


def _call_and_disconnect(environ: Environ) -> Answer:
    try:
        return call_django(environ)
    finally:
        connections.close_all()


async def _send(answer: Answer, send: Send, visitor: str) -> None:
    async def send_body(content: bytes, *, more: bool) -> None:
        async with asyncio.timeout(settings.STALL_SECONDS):
            await send({"type": "http.response.body", "body": content, "more_body": more})

    await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
    if answer.stream is None:
        await send({"type": "http.response.body", "body": answer.content})
        return
    try:
        with suppress(TimeoutError):
            blocks = iter(answer.stream)
            while (block := await _in_turn(visitor, lambda: next(blocks, None))) is not None:
                await send_body(block, more=True)
            await send_body(b"", more=False)
    finally:
        await _in_turn(visitor, answer.stream.close)


def _too_many() -> Answer:
    limit = f"{settings.OPEN_REQUESTS_PER_VISITOR:,} open requests"
    detail = f"You have {limit}, which is this server's limit. Wait for some to end."
    headers = [(b"content-type", b"application/json"), (b"connection", b"close")]
    return Answer(429, headers, json.dumps({"detail": detail}).encode())
