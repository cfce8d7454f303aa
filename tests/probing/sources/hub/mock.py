"""A Hugging Face Hub of our own on this machine. All names in `models` have the same files."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

MODEL = "acme/tiny-1.5"


def commit(revision):
    return hashlib.sha1(revision.encode()).hexdigest()


class Hub(ThreadingHTTPServer):
    def __init__(self, revisions):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.models, self.revisions, self.info, self.requests = [MODEL], revisions, {}, []
        self.hangs, self.released = False, threading.Event()
        self.stalled_file = None  # its download waits until `released`
        self.limit("", {}, times=0)

    def limit(self, part, headers, times):
        """Answer 429 to the next requests whose path has `part`."""
        self.limited_part, self.limit_headers, self.refusals_left = part, headers, times


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append(path)
        if hub.hangs:
            hub.released.wait()
            return None
        if self.command == "GET" and path.endswith(f"/{hub.stalled_file}"):
            hub.released.wait()
        if hub.refusals_left and hub.limited_part in path:
            hub.refusals_left -= 1
            return self.answer(429, b"{}", hub.limit_headers)
        model = next((model for model in hub.models if f"/{model}/" in path), MODEL)
        for revision, folder in hub.revisions.items():
            sha = commit(revision)
            if path in [f"/api/models/{model}/revision/{name}" for name in (revision, sha)]:
                files = [{"rfilename": file.name} for file in folder.iterdir()]
                info = {"id": model, "sha": sha, "siblings": files, **hub.info}
                return self.answer(200, json.dumps(info).encode(), {})
            for file in folder.iterdir():
                if path in [f"/{model}/resolve/{name}/{file.name}" for name in (revision, sha)]:
                    return self.answer(200, file.read_bytes(), {"X-Repo-Commit": sha})
        return self.answer(404, b"{}", {})

    do_HEAD = do_GET

    def answer(self, status, body, headers):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(revisions):
    with Hub(revisions) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        try:
            yield hub
        finally:
            hub.released.set()
            hub.shutdown()
