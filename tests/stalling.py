"""Connections to a test's own site that stand still, each in its way."""

import socket
from contextlib import ExitStack, contextmanager

from tests.site import wait_until

KINDS = ("headers", "upload", "json", "form", "download")
SLOW_VISITOR = "127.0.0.2"  # another address of the loopback, and so another visitor
LARGE_FILE = 50_000_000


def first_bytes(site, kind):
    """What a client of that kind sends before it stalls."""
    owner = site.client()
    headers = {"Host": "127.0.0.1", **owner.headers}
    if kind == "headers":
        return b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Unfinis"
    if kind == "download":
        line, body = f"GET /api/v1/runs/{_run_with_large_file(site, owner)}/artifact", ""
    elif kind == "upload":
        upload = owner.announce("a.bin", 10**6, "part").headers["Location"]
        line, body = f"PATCH {upload}", "some"
        headers |= {"Upload-Offset": 0, "Content-Type": "application/offset+octet-stream"}
    elif kind == "json":
        line, body = "POST /api/v1/runs", '{"kind": '
        headers["Content-Type"] = "application/json"
    else:
        line, body = "POST /admin/login/", "username=a"
        headers["Cookie"] = "csrftoken=" + "a" * 32
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    if body:
        headers["Content-Length"] = 10**6
    lines = [f"{line} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", body]).encode()


def _run_with_large_file(site, owner):
    owner.report(run := owner.start(kind="prepare", language="vi", suite="bundled"))
    site.shell(f"Run.objects.filter(pk='{run}').update(report={{'artifact': 'large.bin'}})")
    with (site.home / "artifacts" / run).open("wb") as file:
        file.truncate(LARGE_FILE)
    return run


def connect(site, content):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(60)
    connection.bind((SLOW_VISITOR, 0))
    connection.connect(("127.0.0.1", site.port))
    connection.sendall(content)
    return connection


@contextmanager
def stalled(site, counts):
    """As many connections of each kind as `counts` says, all of which the site has accepted."""
    contents = [
        each for kind, count in counts.items() for each in [first_bytes(site, kind)] * count
    ]
    with ExitStack() as connections:
        opened = [connections.enter_context(connect(site, content)) for content in contents]
        wait_until(lambda: open_connections(site) >= len(opened))
        yield opened


def web_process(site):
    return site.processes("granian")[0].children()[-1]


def open_connections(site):
    connections = web_process(site).net_connections()
    return sum(bool(each.raddr) and each.raddr.ip == SLOW_VISITOR for each in connections)
