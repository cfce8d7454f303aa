"""The Hub's answer 429, "too many requests"."""

import time
from collections.abc import Callable
from typing import TypeVar

from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from probing_data.errors import InputError

T = TypeVar("T")
RETRIES = 3


def patiently(request: Callable[[], T], seconds: float) -> T:
    """Repeat `request` when the Hub says to, unless the waits come to more than `seconds`."""
    for _ in range(RETRIES):
        try:
            return request()
        except HfHubHTTPError as error:
            wait = _wait_asked(error)
            if wait is None or wait > seconds:
                raise
            seconds -= wait
            time.sleep(wait)
    return request()


def rate_limit_in(error: BaseException) -> InputError | None:
    """What to tell the user, if a rate limit caused `error`."""
    wait = _wait_asked(error)
    if wait is None:
        return rate_limit_in(error.__cause__) if error.__cause__ else None
    when = f"in {wait} seconds" if wait > 10 else "in a few minutes"
    return InputError(
        "The Hugging Face Hub's rate limit for this address is reached (HTTP 429). "
        f"Try again {when}, or give a folder with the model."
    )


def _wait_asked(error: BaseException) -> int | None:
    if not isinstance(error, HfHubHTTPError) or error.response.status_code != 429:
        return None
    headers = error.response.headers
    if (seconds := headers.get("Retry-After", "")).isdecimal():
        return int(seconds)
    quota = parse_ratelimit_headers(headers)
    return quota.reset_in_seconds if quota and not quota.remaining else 1
