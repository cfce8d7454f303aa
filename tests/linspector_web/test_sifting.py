"""The page sends only the rows that the tasks can need, and nothing else changes."""

import gzip
import json
import re
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.linspector_web.test_flow import MODEL, OWN, bring_own_task, finish
from tests.samples import probe_request, write_task, write_vectors

pytestmark = pytest.mark.slow


@pytest.fixture
def large(tmp_path):
    """The task's words come after 10 MB of others, in several cases, and one is damaged."""
    path = write_vectors(tmp_path / "large.vec", filler=150_000)
    header, *rows = path.read_text().splitlines(keepends=True)
    words = [row.replace("word1", "WORD1").replace("word2", "Word2") for row in rows[:600]]
    words[7] = "word7 0.5\n"
    others = [row.replace("other3", "öther3") for row in rows[600:]]
    path.write_text("".join([header, *others[:-9], "\n", *words, *others[-9:], "\r\n"]))
    return path


@pytest.mark.parametrize(
    "pack", [bytes, partial(gzip.compress, compresslevel=0)], ids=["plain", "gzip"]
)
def test_the_report_equals_that_of_a_full_upload(page, owner, task, large, pack):
    large.write_bytes(pack(large.read_bytes()))
    whole = owner.report(owner.start(**probe_request(owner, large, task)))
    assert whole["notices"][0]["examples"] == ["word7 (line 150,001)"]
    bring_own_task(page, task)
    sizes = []
    page.on("request", lambda sent: sizes.append(int(sent.headers.get("upload-length", 0))))
    page.set_input_files(MODEL, large)
    finish(page)
    assert 0 < sum(sizes) < 1_000_000
    assert page.request.get(page.url.replace("/runs/", "/api/v1/runs/") + "report").json() == whole


def test_a_file_that_is_cut_short_is_still_refused(page, task, large):
    large.write_bytes(large.read_bytes()[:-20])
    bring_own_task(page, task)
    page.set_input_files(MODEL, large)
    expect(page.get_by_role("alert").filter(has_text="cut short")).to_contain_text("line 150,602")


def test_other_tasks_after_the_upload_get_their_rows_sent(page, task, large, tmp_path):
    bring_own_task(page, write_task(tmp_path / "fewer.tsv", 300))
    page.uncheck("[name=auto]")
    page.set_input_files(MODEL, large)
    expect(page.locator("#model-files li")).to_contain_text(re.compile("Uploaded.*all that the"))
    page.get_by_role("button", name="Remove fewer.tsv").click()
    page.set_input_files(OWN, task)
    expect(page.locator("#own-tasks")).to_contain_text("colour")
    page.click("#start")
    finish(page)
    expect(page.locator("main")).to_contain_text("1, such as word7")


def test_the_server_refuses_a_file_that_was_sifted_for_other_tasks(owner, vectors):
    choice = {"language": "de", "suite": "bundled", "tasks": ["case", "pos"]}
    announced = owner.announce("a.vec", vectors.stat().st_size, sifted_for=json.dumps(choice))
    owner.send(upload := announced.headers["Location"][-36:], 0, vectors.read_bytes())

    def ask(**change):
        request = {"kind": "probe", "model": {"uploads": [upload]}, **choice, **change}
        return owner.call("POST", "/runs", json=request)

    refused = [ask(tasks=["tense"]), ask(tasks=[]), ask(language="ru")]
    assert [response.status_code for response in refused] == [409] * 3
    owner.wait(ask(tasks=["case"]).json()["id"])


def test_the_sieve_has_every_word_of_a_sentence(owner, large, tmp_path):
    rows = (f"word{n} and word{n + 300}, too.\t{'ab'[n % 2]}\n" for n in range(300))
    (task := tmp_path / "reviews.tsv").write_text("".join(["sentence\tlabel\n", *rows]))
    (sample := tmp_path / "sample").write_bytes(gzip.compress(large.read_bytes()[: 1 << 20]))
    request = probe_request(owner, sample, task)
    [upload] = request.pop("model")["uploads"]
    sieve = owner.report(owner.start(**request | {"kind": "sieve", "sample": upload}))["sieve"]
    letters = str.maketrans(sieve["letters"])
    assert {word.translate(letters) for word in ("word7", "word307", "too")} <= set(sieve["words"])
