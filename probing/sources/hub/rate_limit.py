"""The Hub's answer 429, "too many requests"."""

import math
from collections.abc import Callable
from typing import TypeVar

from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

from probing_data.errors import InputError
from probing_data.rate_limit import TOO_MANY_REQUESTS, retry_after, with_retries

T = TypeVar("T")


def patiently(request: Callable[[], T], seconds: float) -> T:
    """Repeat `request` when the Hub says to, unless the waits come to more than `seconds`."""
    return with_retries(request, lambda error, _: _wait_asked(error), seconds)


def rate_limit_in(error: BaseException) -> InputError | None:
    """Return what to tell the user, if a rate limit caused `error`."""
    wait = _wait_asked(error)
    if wait is None:
        return rate_limit_in(error.__cause__) if error.__cause__ else None
    when = f"in {wait} seconds" if wait > 10 else "in a few minutes"
    return InputError(
        "The Hugging Face Hub's rate limit for this address is reached (HTTP 429). "
        f"Try again {when}, or give a folder with the model."
    )


def _wait_asked(error: BaseException) -> int | None:
    if not isinstance(error, HfHubHTTPError) or error.response.status_code != TOO_MANY_REQUESTS:
        return None
    headers = error.response.headers
    if (seconds := retry_after(headers)) is not None:
        return math.ceil(seconds)
    quota = parse_ratelimit_headers(headers)
    return quota.reset_in_seconds if quota and not quota.remaining else 1
