"""Waiting as long as a server asks, when it refuses a request for now."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
TOO_MANY_REQUESTS = 429
RETRIES = 5


def with_retries(
    request: Callable[[], T], delay: Callable[[Exception, int], float | None], max_seconds: float
) -> T:
    """Call `request`, and repeat it while the waits come to no more than `max_seconds`.

    `delay` gets an error and the number of retries so far. It returns the seconds to wait, or
    None for an error that waiting does not mend.
    """
    for retry in range(RETRIES):
        try:
            return request()
        except Exception as error:
            seconds = delay(error, retry)
            if seconds is None or seconds > max_seconds:
                raise
            max_seconds -= seconds
            time.sleep(seconds)
    return request()


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that Retry-After in `headers` asks for, as a number or as a date."""
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    with suppress(KeyError, InvalidHeader):
        return Retry().parse_retry_after(headers["Retry-After"])
    return None
