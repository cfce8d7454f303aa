"""A home folder that is full or read-only, on a real file system in a private mount namespace."""

import os
import subprocess
import sys

import pytest

from probing_data.errors import InputError
from probing_data.home import writing_in
from tests.probing.sources.hub.mock import MODEL, serving
from tests.samples import write_task, write_vectors
from tests.site import Site, free_port

UNSHARE = ("unshare", "--mount", "--map-root-user", "sh", "-c")
MOUNTS = {
    "read-only": 'mount -t tmpfs -o ro none "$0"',
    "full": 'mount -t tmpfs -o size=4k none "$0" && head -c 4096 /dev/zero > "$0/filler"',
    "small": 'mount -t tmpfs -o size=4m none "$0"',
}
COMMAND = (sys.executable, "-m", "linspector_cli")
DOWNLOAD = """
from probing_data.download import RemoteFile
RemoteFile("data.txt", 0, "0" * 64).download()
"""


def on_disk(kind, folder):
    """The start of a command line, for whose rest `folder` is a disk of that kind."""
    start = (*UNSHARE, f'{MOUNTS[kind]} && exec "$@"', str(folder))
    folder.mkdir(exist_ok=True)
    if subprocess.run(["env", *start, "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    return start


@pytest.fixture(params=["read-only", "full"])
def on_bad_disk(request, tmp_path):
    home = tmp_path / "home"

    def run(*command, **environment):
        environment = {**os.environ, "LINSPECTOR_HOME": str(home), **environment}
        command = [*on_disk(request.param, home), *map(str, command)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=90)

    run.home, run.cause = home, f"its disk is {request.param}."
    return run


def test_serve_names_the_cause(on_bad_disk):
    result = on_bad_disk(*COMMAND, "serve", "--port", free_port())
    assert result.returncode == 2
    assert result.stderr.startswith(
        f"Error: Cannot write to {on_bad_disk.home}: {on_bad_disk.cause}"
    )


def test_a_download_of_tasks_names_the_cause(on_bad_disk, tmp_path):
    (tmp_path / "data.txt").write_text("words")
    result = on_bad_disk(sys.executable, "-c", DOWNLOAD, LINSPECTOR_DATA_MIRROR=str(tmp_path))
    last_line = result.stderr.splitlines()[-1]
    assert f"InputError: Cannot write to {on_bad_disk.home}: {on_bad_disk.cause}" in last_line


def test_a_download_from_the_hub_names_the_cause(on_bad_disk, tmp_path):
    (model := tmp_path / "model").mkdir()
    (model / "config.json").write_text("{}")
    with serving({"main": model}) as hub:
        places = {"HF_ENDPOINT": hub.address, "HF_HUB_CACHE": str(on_bad_disk.home)}
        result = on_bad_disk(*COMMAND, "layers", MODEL, HF_HUB_OFFLINE="0", **places)
    assert f"Cannot write to {on_bad_disk.home}: {on_bad_disk.cause}" in result.stderr
    assert "connection" not in result.stderr


def test_a_run_that_needs_no_download_goes_through(on_bad_disk, tmp_path):
    vectors, task = write_vectors(tmp_path / "toy.vec"), write_task(tmp_path / "colour.tsv")
    result = on_bad_disk(*COMMAND, "probe", vectors, "-l", "en", "--task-dir", task)
    assert result.returncode == 0, result.stderr


@pytest.mark.slow
def test_a_disk_that_fills_under_the_site_is_named(tmp_path):
    disk = tmp_path / "disk"
    site = Site(tmp_path, (*on_disk("small", disk), *COMMAND), LINSPECTOR_DISK_RESERVE_GB="0")
    site.environment["LINSPECTOR_HOME"] = str(disk)
    with site:
        owner = site.client()
        upload = owner.announce("a.bin", 100_000, "part").headers["Location"][-36:]
        filler = f"of=/proc/{site.started[0].pid}/root{disk}/filler"
        subprocess.run(["dd", "if=/dev/zero", filler, "count=10000"], capture_output=True)
        answer = owner.send(upload, 0, bytes(100_000))
        assert (answer.status_code, "disk is full" in answer.text) == (507, True)


def test_only_a_failure_to_write_there_is_blamed_on_the_folder(tmp_path):
    with pytest.raises(InputError, match="permission is denied"), writing_in(tmp_path):
        raise PermissionError(13, "Permission denied", str(tmp_path / "file"))
    with pytest.raises(InputError, match="disk is full"), writing_in(tmp_path):
        raise RuntimeError("I/O error: No space left on device (os error 28)")  # as Rust says it
    with pytest.raises(PermissionError), writing_in(tmp_path / "home"):
        raise PermissionError(13, "Permission denied", str(tmp_path / "mirror"))
