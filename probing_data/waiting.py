"""A hook for a server, which has better uses for a job's processors while the job downloads."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

for_download: Callable[[], AbstractContextManager[None]] = nullcontext
