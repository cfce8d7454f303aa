"""Uploads on a line that stalls or drops, and over plain HTTP."""

import math

import pytest
from playwright.sync_api import expect

from tests.browser import visit
from tests.linspector_web.test_flow import MODEL, bring_own_task, finish
from tests.relay import Relay
from tests.samples import probe_request, write_task, write_vectors
from tests.site import LAB_HOST, wait_until

# A file whose end takes as long to read as the test likes, though a worker reads it.
SLOW_END = """
const readAll = Blob.prototype.arrayBuffer, slice = File.prototype.slice;
File.prototype.slice = function (start, end) {
  const part = slice.call(this, start, end);
  if (end >= this.size) part.arrayBuffer = () => fetch("/held").then(() => readAll.call(part));
  return part;
};
"""


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_vectors(tmp_path_factory.mktemp("large") / "large.vec", filler=150_000)  # 10 MB


def report_of(page):
    finish(page)
    return page.evaluate("fetch(`/api/v1${location.pathname}report`).then((it) => it.json())")


def lengths_announced(page):
    lengths = []
    page.on("request", lambda sent: lengths.append(int(sent.headers.get("upload-length", 0))))
    return lengths


@pytest.mark.slow
def test_a_silent_connection_is_noticed_and_replaced(browser, site, task, tmp_path):
    vectors = write_vectors(tmp_path / "small.vec", filler=40_000)
    with Relay(site.port) as relay, visit(browser, relay.url) as page:
        page.clock.install()
        bring_own_task(page, task)
        relay.allow(1_500_000)
        page.set_input_files(MODEL, vectors)
        wait_until(relay.is_stalled)
        row = page.locator("#model-files li")
        wait_until(lambda: page.clock.fast_forward(3000) or "waiting for" in row.inner_text())
        relay.allow(math.inf)  # for new connections: the old one stays open and silent
        lengths = lengths_announced(page)
        page.route("**/uploads/*", lambda route: route.fulfill(status=502), times=1)
        with page.expect_request(lambda sent: sent.method == "HEAD"):
            page.clock.fast_forward(15_000)
        expect(finish(page)).to_contain_text("0.98")
        assert not any(lengths)  # it went on, and no new upload was announced


@pytest.mark.slow
@pytest.mark.parametrize("lost", ["**/sift-worker.js", "**/checksum.js", "**/api/v1/runs"])
def test_after_an_outage_the_page_asks_again_which_rows_to_send(page, task, large, lost):
    bring_own_task(page, task)
    lengths, dropped = lengths_announced(page), []
    outage = 4 if "runs" in lost else 1  # a run is asked for four times in a row
    page.context.route(lost, lambda route: dropped.append(route.abort()), times=outage)
    page.set_input_files(MODEL, large)
    finish(page)
    assert (len(dropped), 0 < max(lengths) < 1_000_000) == (outage, True)


@pytest.mark.slow
def test_rows_are_sent_while_the_rest_is_picked_and_resumed_after_a_reload(page, owner, tmp_path):
    task = write_task(tmp_path / "colour.tsv", 6000)
    vectors = write_vectors(tmp_path / "wide.vec", 6000, dimensions=100, filler=20_000)
    whole = owner.report(owner.start(**probe_request(owner, vectors, task)))

    def slow_worker(route):
        route.fulfill(response=(response := route.fetch()), body=SLOW_END + response.text())

    page.context.route("**/sift-worker.js", slow_worker)
    page.context.route("**/held", lambda route: None)
    bring_own_task(page, task)
    with page.expect_response(lambda answer: "upload-defer-length" in answer.headers):
        page.set_input_files(MODEL, vectors)
    expect(page.locator("#model-files li")).to_contain_text("Picking the rows")

    page.context.unroute("**/sift-worker.js")
    page.reload()
    expect(page.locator("#model-files li")).to_contain_text("Paused after")
    expect(page.locator("#own-tasks")).to_contain_text("colour")
    with page.expect_request(lambda sent: int(sent.headers.get("upload-offset", 0)) > 0):
        page.set_input_files(MODEL, vectors)
    assert report_of(page)["scores"] == whole["scores"]
    assert report_of(page)["model"] == whole["model"]


@pytest.mark.slow
def test_a_file_that_turns_out_not_to_be_siftable_is_sent_whole(page, task, large, tmp_path):
    rows = large.read_text().splitlines(keepends=True)
    rows[-50] = "x" * 2_000_000 + rows[-50]
    (odd := tmp_path / "odd.vec").write_text("".join(rows))
    bring_own_task(page, task)
    page.uncheck("[name=auto]")
    lengths = lengths_announced(page)
    page.set_input_files(MODEL, odd)
    expect(page.locator("#model-files li")).to_contain_text("Uploaded")
    assert odd.stat().st_size in lengths


def test_an_open_ended_upload_is_whole_only_with_its_length(owner, vectors):
    content = vectors.read_bytes()
    created = owner.call("POST", "/uploads", {"Upload-Defer-Length": "1"})
    upload = created.headers["Location"][-36:]
    assert owner.send(upload, 0, content[:1000]).headers["Upload-Defer-Length"] == "1"
    inspect = {"kind": "inspect", "model": {"uploads": [upload]}}
    assert owner.call("POST", "/runs", json=inspect).status_code == 409

    def send_rest(length):
        headers = {"Upload-Offset": "1000", "Content-Type": "application/offset+octet-stream"}
        headers["Upload-Length"] = str(length)
        return owner.call("PATCH", f"/uploads/{upload}", headers, data=content[1000:])

    assert [send_rest(length).status_code for length in (999, 2**50)] == [400, 413]
    assert send_rest(len(content)).headers["Upload-Content"] == "vectors"
    assert owner.report(owner.start(**inspect))["layers"][0]["width"] == 8


@pytest.mark.slow
def test_upload_sifting_and_result_over_plain_http(browser, site, owner, task, large):
    whole = owner.report(owner.start(**probe_request(owner, large, task)))
    with visit(browser, f"http://{LAB_HOST}:{site.port}") as page:
        bring_own_task(page, task)
        assert not page.evaluate("isSecureContext || navigator.locks || navigator.clipboard")
        page.uncheck("[name=auto]")
        page.set_input_files(MODEL, large)
        expect(page.locator("#model-files li")).to_contain_text("all that the tasks need")
        expect(page.locator("#start")).to_be_enabled()
        page.reload()
        page.click("#start")
        report = report_of(page)
        assert (report["scores"], report["model"]) == (whole["scores"], whole["model"])
        links = []
        page.on("dialog", lambda dialog: (links.append(dialog.default_value), dialog.dismiss()))
        page.click("#copy")
        assert wait_until(lambda: page.title() and links) == [page.url]
