"""Slow and stalled clients hold up nobody else. benchmarks/stalls.py has the times."""

from contextlib import ExitStack

import pytest
import requests

from tests.samples import probe_request
from tests.servers import USER, Postgres
from tests.site import Site, wait_until
from tests.stalling import KINDS, LARGE_FILE, connect, first_bytes, stalled, web_process

HUNDRED_EACH = dict.fromkeys(KINDS, 100)


def serves_others(site, vectors, task):
    owner = site.client()
    return (
        requests.get(f"{site.url}/health", timeout=30).ok
        and owner.report(owner.start(**probe_request(owner, vectors, task)))["scores"]
    )


def test_five_hundred_stalled_connections_hold_up_nobody(site, vectors, task):
    with stalled(site, HUNDRED_EACH):
        assert serves_others(site, vectors, task)


@pytest.mark.slow
def test_stalled_connections_use_up_no_connections_to_postgresql(tmp_path, vectors, task):
    with Postgres("secret") as database:
        url = f"postgres://{USER}:secret@127.0.0.1:{database.port}/{USER}"
        with Site(tmp_path / "home", DATABASE_URL=url) as site, stalled(site, HUNDRED_EACH):
            assert serves_others(site, vectors, task)
            connections = web_process(site).net_connections()
            assert sum(each.raddr[1:] == (database.port,) for each in connections) <= 32


@pytest.mark.slow
def test_what_stands_still_is_ended_and_an_upload_keeps_what_came(tmp_path):
    with Site(tmp_path / "home", LINSPECTOR_STALL_SECONDS="1") as site:
        download = first_bytes(site, "download")
        with connect(site, download) as reader:
            assert b" 200 " in reader.recv(20)
            for kind in ("upload", "json"):
                with connect(site, first_bytes(site, kind)) as connection:
                    assert b" 400 " in connection.recv(20)
            assert [path.read_bytes() for path in site.files()] == [b"some"]
            web = web_process(site)
            wait_until(lambda: not any("artifacts" in each.path for each in web.open_files()))
            assert sum(map(len, iter(lambda: reader.recv(1 << 20), b""))) < LARGE_FILE
        assert "Traceback" not in site.log.read_text()


@pytest.mark.slow
def test_one_visitor_has_only_so_many_open_requests(tmp_path):
    with Site(tmp_path / "home", LINSPECTOR_OPEN_REQUESTS_PER_VISITOR="3") as site:

        def status():
            with connect(site, b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n") as connection:
                return int(connection.recv(20).split()[1])

        unfinished = first_bytes(site, "json")
        with ExitStack() as held:
            wait_until(lambda: held.enter_context(connect(site, unfinished)) and status() == 429)
            assert requests.get(f"{site.url}/health").ok
        wait_until(lambda: status() == 200)
