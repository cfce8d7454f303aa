"""Turning what a model's library says about a user's files into one clear refusal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from probing_data.errors import InputError

FOLDERS = re.compile(r"(?<![\w:/])(?:[A-Z]:)?(?:[/\\][^\s/\\'\"]+)+[/\\]")
OUT_OF_MEMORY = re.compile("out of memory|allocate memory|bad_alloc")
MAX_CAUSE = 300


@contextmanager
def refusing(what: str, remedy: str) -> Iterator[None]:
    """These libraries meet damaged files with every kind of error, Rust's panics included."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = FOLDERS.sub("", " ".join(str(error).split()))[:MAX_CAUSE].rstrip(".")
        if OUT_OF_MEMORY.search(cause):
            remedy = "Free some memory, or choose another device or a smaller model."
        raise InputError(f"{what}: {cause or type(error).__name__}. {remedy}") from error
