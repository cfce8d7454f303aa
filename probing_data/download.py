"""One pinned upstream file, and its copy in the cache."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from probing_data.errors import InputError
from probing_data.home import home

UPSTREAM = (
    "https://raw.githubusercontent.com/UKPLab/linspector/46a7cca6ad34dc673feb47c4d452f1248d5e635b"
)
# To connect, and between bytes: a firewall that drops packets must not mean minutes of silence.
TIMEOUT_SECONDS = (3, 8)


class DataUnavailableError(InputError):
    """The task data is not in the cache and could not be downloaded."""

    only_this_file = False  # the origin answers, so other tasks may still be had


@dataclass(frozen=True)
class RemoteFile:
    path: str
    size: int
    sha256: str

    @property
    def cached(self) -> Path:
        return home() / "downloads" / self.path

    def is_cached(self) -> bool:
        return self.cached.is_file()

    def read(self) -> bytes:
        """The content; a cached copy that was changed or damaged is fetched again."""
        content = self.cached.read_bytes()
        if hashlib.sha256(content).hexdigest() == self.sha256:
            return content
        self.download()
        return self.cached.read_bytes()

    def download(self) -> None:
        import pooch

        pooch.get_logger().setLevel("ERROR")
        origin = os.environ.get("LINSPECTOR_DATA_MIRROR") or UPSTREAM
        if origin.startswith(("http://", "https://")):
            address = f"{origin.rstrip('/')}/{quote(self.path)}"
            downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)
            place = urlsplit(origin).hostname  # the rest may hold a password
        else:
            address = str(Path(origin.removeprefix("file://")).expanduser() / self.path)
            downloader = _copy
            place = "the mirror folder"
        self.cached.parent.mkdir(parents=True, exist_ok=True)
        try:
            pooch.retrieve(
                address, self.sha256, self.cached.name, self.cached.parent, downloader=downloader
            )
        except (OSError, ValueError) as error:
            cause = self._cause(error)
            refusal = DataUnavailableError(
                f"Could not get the task data from {place}: {cause}. "
                "Check the connection and try again, or set LINSPECTOR_DATA_MIRROR to a URL or "
                "folder with a copy of github.com/UKPLab/linspector, or use the bundled suite "
                "(--suite bundled), which needs no network."
            )
            refusal.only_this_file = self.path in cause
            raise refusal from error

    def _cause(self, error: Exception) -> str:
        if not isinstance(error, OSError):
            return f"{self.path} has the wrong checksum"
        if (response := getattr(error, "response", None)) is not None:
            return f"it answered {response.status_code} for {self.path}"
        return f"{self.path}: {error.strerror}" if error.strerror else "it cannot be reached"


def _copy(source: str, destination: str, _: object) -> None:
    shutil.copyfile(source, destination)
