"""One pinned upstream file, and its copy in the cache."""

import hashlib
import math
import os
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from probing_data.errors import InputError
from probing_data.home import home, writing_in
from probing_data.rate_limit import TOO_MANY_REQUESTS, retry_after, with_retries
from probing_data.remedies import Remedy

GITHUB = "https://raw.githubusercontent.com"
# To connect, and between bytes: a firewall that drops packets must not mean minutes of silence.
TIMEOUT_SECONDS = (3, 8)
MAX_WAIT_SECONDS = 90  # for one file, when the server asks us to come back later
UNAVAILABLE = 503


class DataUnavailableError(InputError):
    """The task data is not in the cache and could not be downloaded."""

    only_this_file = False  # the origin answers, so other tasks may still be had


@dataclass(frozen=True)
class RemoteFile:
    path: str
    size: int
    sha256: str
    repository: str = "UKPLab/linspector"
    commit: str = "46a7cca6ad34dc673feb47c4d452f1248d5e635b"
    otherwise: Remedy = Remedy.USE_OTHER_DATA

    @property
    def cached(self) -> Path:
        return home() / "downloads" / self.path

    def is_cached(self) -> bool:
        return self.cached.is_file()

    def read(self) -> bytes:
        """Return the content. A cached copy that was changed or damaged is fetched again."""
        content = self.cached.read_bytes()
        if hashlib.sha256(content).hexdigest() == self.sha256:
            return content
        self.download()
        return self.cached.read_bytes()

    def download(self) -> None:
        import pooch

        pooch.get_logger().setLevel("ERROR")
        upstream = f"{GITHUB}/{self.repository}/{self.commit}"
        origin = os.environ.get("LINSPECTOR_DATA_MIRROR") or upstream
        if origin.startswith(("http://", "https://")):
            address = f"{origin.rstrip('/')}/{quote(self.path)}"
            downloader = _fetch
            place = urlsplit(origin).hostname  # the rest may hold a password
        else:
            address = str(Path(origin.removeprefix("file://")).expanduser() / self.path)
            downloader = _copy
            place = "the mirror folder"
        folder = self.cached.parent
        try:
            with writing_in(home()):
                folder.mkdir(parents=True, exist_ok=True)
                pooch.retrieve(
                    address, self.sha256, self.cached.name, folder, downloader=downloader
                )
        except InputError:
            raise
        except (OSError, ValueError) as error:
            cause, remedy = self._explain(error)
            refusal = DataUnavailableError(
                f"Could not get the task data from {place}: {cause}. "
                f"{remedy}, or {self.otherwise}, which needs no network."
            )
            refusal.only_this_file = self.path in cause
            raise refusal from error

    def _explain(self, error: Exception) -> tuple[str, str]:
        """Return the cause, and what to do first."""
        if (status := _status(error)) not in (TOO_MANY_REQUESTS, UNAVAILABLE):
            return self._cause(error), "Check the connection and try again"
        cause = "its rate limit is reached" if status == TOO_MANY_REQUESTS else "it is busy or down"
        minutes = math.ceil((_wait_asked(error) or 0) / 60)
        when = f"in {minutes} minutes" if minutes > 1 else "in a few minutes"
        return f"{cause} (HTTP {status})", f"What has arrived is kept. Try again {when}"

    def _cause(self, error: Exception) -> str:
        if not isinstance(error, OSError):
            return f"{self.path} has the wrong checksum"
        if status := _status(error):
            return f"it answered {status} for {self.path}"
        return f"{self.path}: {error.strerror}" if error.strerror else "it cannot be reached"


def _fetch(source: str, destination: str, pooch: object) -> None:
    from pooch import HTTPDownloader

    download = HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)
    with_retries(partial(download, source, destination, pooch), _delay, MAX_WAIT_SECONDS)


def _delay(error: Exception, retry: int) -> float | None:
    seconds = _wait_asked(error)
    return 2.0**retry if seconds is None and _status(error) == TOO_MANY_REQUESTS else seconds


def _status(error: Any) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _wait_asked(error: Any) -> float | None:
    if _status(error) in (TOO_MANY_REQUESTS, UNAVAILABLE):
        return retry_after(error.response.headers)
    return None


def _copy(source: str, destination: str, pooch: object) -> None:
    shutil.copyfile(source, destination)
