import hashlib
import os
import socket
import subprocess
import zipfile

import pytest
import requests
from tusclient.client import TusClient

from tests.conftest import ROOT
from tests.samples import write_vectors
from tests.site import wait_until


def announced(owner, size, name="data.bin", role="part"):
    return owner.announce(name, size, role).headers["Location"][-36:]


def offset(owner, upload):
    return int(owner.call("HEAD", f"/uploads/{upload}").headers["Upload-Offset"])


def stored(site, upload):
    return site.home / "uploads" / upload


def test_tuspy_uploads_in_pieces_and_resumes(site, owner, tmp_path):
    path = write_vectors(tmp_path / "large.vec", filler=30_000)
    client = TusClient(f"{owner.url}/uploads", headers=owner.headers)
    first = client.uploader(str(path), chunk_size=300_000, metadata={"filename": path.name})
    first.upload(stop_at=600_000)
    second = client.uploader(str(path), url=first.url, chunk_size=700_000)
    assert second.offset == 600_000
    second.upload()
    assert stored(site, first.url[-36:]).read_bytes() == path.read_bytes()


@pytest.mark.parametrize("only_post", ["false", "true"])
def test_tus_js_client_uploads_from_node(site, owner, vectors, only_post):
    if not (ROOT / "node_modules/tus-js-client").is_dir():
        pytest.skip("needs tus-js-client: run `make assets`")
    script = """
        const [endpoint, token, path, onlyPost] = process.argv.slice(1);
        const upload = new (require("tus-js-client").Upload)(require("fs").createReadStream(path), {
          endpoint, headers: {Authorization: `Bearer ${token}`},
          overridePatchMethod: JSON.parse(onlyPost),
          onSuccess: () => console.log(upload.url),
        });
        upload.start();
    """
    arguments = [f"{owner.url}/uploads", owner.token, vectors, only_post]
    url = subprocess.check_output(["node", "-e", script, *arguments], cwd=ROOT, text=True).strip()
    assert stored(site, url[-36:]).read_bytes() == vectors.read_bytes()


def test_what_arrived_before_a_dropped_connection_is_kept(site, owner):
    content = os.urandom(5_000_000)
    upload = announced(owner, len(content))
    headers = {**owner.headers, "Host": "localhost", "Upload-Offset": 0}
    headers |= {"Content-Length": len(content), "Content-Type": "application/offset+octet-stream"}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with socket.create_connection(("127.0.0.1", site.port)) as line:
        line.sendall(f"PATCH /api/v1/uploads/{upload} HTTP/1.1\r\n{head}\r\n".encode())
        line.sendall(content[:3_000_000])
        wait_until(lambda: offset(owner, upload) >= 2_000_000)

    def resume():
        start = offset(owner, upload)
        return owner.send(upload, start, content[start:]).ok

    wait_until(resume)
    assert hashlib.md5(stored(site, upload).read_bytes()).digest() == hashlib.md5(content).digest()


def test_a_body_with_no_length_is_stored_up_to_the_announced_size(site, owner):
    upload = announced(owner, 5)
    assert owner.send(upload, 0, iter([b"abc", b"def"])).status_code == 204
    assert stored(site, upload).read_bytes() == b"abcde"


def test_the_protocols_refusals(owner):
    upload = announced(owner, 10)
    refusals = {
        401: requests.head(f"{owner.url}/uploads/{upload}"),
        409: owner.send(upload, 3, b"abc"),
        412: owner.call("HEAD", f"/uploads/{upload}", {"Tus-Resumable": "0.2.2"}),
        413: owner.send(upload, 0, b"a" * 11),
        415: owner.call("PATCH", f"/uploads/{upload}", {"Upload-Offset": "0"}),
    }
    for status, response in refusals.items():
        assert (response.status_code, response.headers["Tus-Resumable"]) == (status, "1.0.0")
    assert refusals[412].headers["Tus-Version"] == "1.0.0"
    assert offset(owner, upload) == 0
    assert "creation" in requests.options(f"{owner.url}/uploads").headers["Tus-Extension"]


def test_metadata_comes_back_as_it_was_sent(owner):
    given = {"Upload-Length": "9", "Upload-Metadata": "filename YS52ZWM=,is_draft"}
    upload = owner.call("POST", "/uploads", given).headers["Location"][-36:]
    answer = owner.call("HEAD", f"/uploads/{upload}").headers
    assert {name: answer[name] for name in given} == given


@pytest.mark.parametrize("filler", [0, 30_000], ids=["in one look", "in two"])
@pytest.mark.parametrize(
    ("beside", "content"), [("small.vec", "zipped-vectors"), ("config.json", "other")]
)
def test_zipped_vectors_are_told_from_a_zipped_model(owner, tmp_path, filler, beside, content):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(write_vectors(tmp_path / "large.vec", filler=filler), "folder/large.vec")
        archive.writestr(f"folder/{beside}", "word 1 2")
    upload = owner.upload(tmp_path / "a.zip")
    assert owner.call("HEAD", f"/uploads/{upload}").headers["Upload-Content"] == content


@pytest.mark.parametrize(
    ("start", "cause"),
    [(b"%PDF-1.7\n", "PDF"), (b"<!doctype html>", "web page"), (b"\x80\x04\x95", "pickle")],
)
def test_an_unreadable_model_is_refused_after_its_first_chunk(site, owner, start, cause):
    upload = announced(owner, 4_000_000_000, "vectors.vec", "model")
    response = owner.send(upload, 0, start.ljust(1 << 20, b"x"))
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert not stored(site, upload).exists()


def test_an_empty_or_huge_file_is_refused_before_it_is_sent(owner):
    assert "is empty" in owner.announce("a.vec", 0).json()["detail"]
    response = owner.announce("a.vec", 17 * 10**9)
    assert response.status_code == 413
    assert "limit is 16 GB" in response.json()["detail"]


def test_nobody_else_can_see_extend_delete_or_run_an_upload(site, owner, vectors):
    upload, stranger = owner.upload(vectors), site.client()
    request = {"kind": "inspect", "model": {"uploads": [upload]}}
    responses = [
        stranger.call("HEAD", f"/uploads/{upload}"),
        stranger.send(upload, vectors.stat().st_size, b""),
        stranger.call("DELETE", f"/uploads/{upload}"),
        stranger.call("POST", "/runs", json=request),
    ]
    assert [response.status_code for response in responses] == [404] * 4
    assert requests.head(f"{owner.url}/uploads/{upload}").status_code == 401
    assert owner.call("DELETE", f"/uploads/{upload}").status_code == 204
    assert not stored(site, upload).exists()


def test_a_files_name_is_never_a_path(owner, vectors):
    upload = announced(owner, vectors.stat().st_size, "../../up\n.vec", "model")
    owner.send(upload, 0, vectors.read_bytes())
    assert (
        owner.report(owner.start(kind="inspect", model={"uploads": [upload]}))["name"] == "up.vec"
    )
