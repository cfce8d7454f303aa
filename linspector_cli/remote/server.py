"""A client of the HTTP API that waits out dropped connections and restarts."""

import base64
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from linspector_web.config.environment import stored_secret
from probing_data.errors import InputError
from probing_data.home import home, writing_in
from probing_data.progress import Progress

PATIENCE_SECONDS = 600
TIMEOUT_SECONDS = (5, 120)
FIRST_CHUNK, LARGEST_CHUNK = 1 << 20, 64 << 20  # the server checks the first before more is sent
TRANSIENT = (408, 500, 502, 503, 504)


class Server:
    def __init__(self, url: str) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self._session = requests.Session()
        self._session.headers.update(
            {
                "Authorization": f"Bearer {_token(self.url)}",
                "Tus-Resumable": "1.0.0",
                "X-Access-Key": _secret("LINSPECTOR_ACCESS_KEY"),
            }
        )
        self._session.auth = lambda request: request  # or .netrc would replace the token
        self._patience = 0  # a wrong address must fail at once
        if "Tus-Version" not in (response := self.call("OPTIONS", "/uploads")).headers:
            raise InputError(self._reason(response))
        self._patience = PATIENCE_SECONDS

    def call(self, method: str, path: str, *, allow: int = 0, **more: Any) -> requests.Response:
        """Send `method` to `path` under the API, or raise `InputError` with the server's reason.

        `allow` is an error status to return as it is, and `more` goes to `requests`.
        """
        deadline = time.monotonic() + self._patience
        while True:
            address, response = f"{self.url}/api/v1{path}", None
            with suppress(requests.RequestException):
                response = self._session.request(
                    method, address, timeout=TIMEOUT_SECONDS, allow_redirects=False, **more
                )
            if response is not None and (
                response.status_code < 300 or response.status_code == allow
            ):
                return response
            if not _is_transient(response) or time.monotonic() > deadline:
                raise InputError(self._reason(response))
            time.sleep(1)

    def upload(self, path: Path, progress: Progress, **metadata: str) -> str:
        """Send the file `path` with its `metadata` by tus, tell `progress`, and return its id."""
        # Not tuspy: it sets no timeout, so a line that stalls would hang the upload for ever, and
        # it takes no session, so each chunk would reconnect and .netrc would replace the token.
        size = path.stat().st_size
        pairs = (f"{k} {base64.b64encode(os.fsencode(v)).decode()}" for k, v in metadata.items())
        headers = {"Upload-Length": str(size), "Upload-Metadata": ",".join(pairs)}
        upload = self.call("POST", "/uploads", headers=headers).headers["Location"].split("/")[-1]
        try:
            self._send(
                path, size, f"/uploads/{upload}", f"Uploading {metadata['filename']}", progress
            )
        except BaseException:
            self.try_once("DELETE", f"/uploads/{upload}")
            raise
        return upload

    def _send(self, path: Path, size: int, address: str, step: str, progress: Progress) -> None:
        offset, chunk = 0, FIRST_CHUNK
        with path.open("rb") as file:
            while offset < size:
                progress(f"{step}: {offset / 1e6:,.0f} of {size / 1e6:,.0f} MB", offset / size)
                started = time.monotonic()
                file.seek(offset)
                if not (content := file.read(min(chunk, size - offset))):
                    raise InputError(
                        f"{path.name} changed during its upload. Run the command again."
                    )
                headers = {
                    "Upload-Offset": str(offset),
                    "Content-Type": "application/offset+octet-stream",
                }
                response = self.call("PATCH", address, allow=409, headers=headers, data=content)
                if response.status_code == 409:  # part of the chunk arrived before the line dropped
                    response = self.call("HEAD", address)
                offset = int(response.headers["Upload-Offset"])
                # About a second a chunk keeps the progress bar moving on any line.
                pace = int(chunk / (time.monotonic() - started))
                chunk = max(1 << 16, min(pace, 4 * chunk, LARGEST_CHUNK))

    def run(self, request: dict[str, Any], progress: Progress) -> tuple[str, dict[str, Any]]:
        """Run `request`, tell `progress`, and return the run's id and report. Ctrl-C cancels it."""
        return self.follow(self.start(request), progress)

    def start(self, request: dict[str, Any]) -> dict[str, Any]:
        """Queue `request`, and return the run's state."""
        key = {"Idempotency-Key": uuid.uuid4().hex}
        return dict(self.call("POST", "/runs", json=request, headers=key).json())

    def follow(self, state: dict[str, Any], progress: Progress) -> tuple[str, dict[str, Any]]:
        """As `run`, from the `state` that `start` gave, telling `progress`."""
        address, started = f"/runs/{state['id']}", time.monotonic()
        try:
            while state["status"] in ("queued", "running"):
                time.sleep(min(0.05 + (time.monotonic() - started) / 50, 2))
                state = self.call("GET", address).json()
                if step := _step(state):
                    progress(step, state["done"])
        except KeyboardInterrupt:
            self.try_once("POST", f"{address}/cancel")
            raise
        if state["status"] != "done":
            raise InputError(state["error"] or "The run was cancelled on the server.")
        return state["id"], self.call("GET", f"{address}/report").json()

    def try_once(self, method: str, path: str) -> None:
        """Send `method` to `path` and ignore failure. The server tidies up by itself in the end."""
        with suppress(requests.RequestException):
            self._session.request(
                method, f"{self.url}/api/v1{path}", timeout=5, allow_redirects=False
            )

    def _reason(self, response: requests.Response | None) -> str:
        if response is None:
            return f"{self.url} cannot be reached. Check the address and your connection."
        if response.status_code == 401:
            return f"{self.url} is private. Set LINSPECTOR_ACCESS_KEY to its access key."
        with suppress(ValueError, KeyError, TypeError):
            return str(response.json()["detail"])
        return (
            f"{self.url} answered {response.status_code}, and not as Linspector does. "
            "Give the address of its front page, with https:// if it has that."
        )


def _is_transient(response: requests.Response | None) -> bool:
    return (
        response is None or response.status_code in TRANSIENT or "Retry-After" in response.headers
    )


def _step(state: dict[str, Any]) -> str:
    if state["status"] != "queued":
        return str(state["step"])
    if not state["worker_alive"]:
        return "Waiting for the server's worker, which is not running"
    return f"Waiting: number {state['place_in_line']} in line"


def _token(url: str) -> str:
    """Return this server's token. Each has its own, so none learns one that another accepts."""
    if token := _secret("LINSPECTOR_TOKEN"):
        if len(token) < 32:
            raise InputError("LINSPECTOR_TOKEN is too short. Get one from POST /api/v1/tokens.")
        return token
    with writing_in(home()):
        (folder := home() / "tokens").mkdir(mode=0o700, parents=True, exist_ok=True)
        return stored_secret(folder / quote(url, safe=""))


def _secret(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{variable} goes into an HTTP header, so it can hold only plain ASCII.")
    return value
