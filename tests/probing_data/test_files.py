import errno
import os
import stat
from pathlib import Path

import pytest

from probing_data.files import write_file, writing


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "result.json").write_text("earlier")
    return path


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(earlier, error):
    with pytest.raises(error), writing(earlier) as file:
        file.write(b"half of" * 100_000)
        raise error
    assert (earlier.read_text(), list(earlier.parent.iterdir())) == ("earlier", [earlier])


def test_a_link_stays_a_link_even_to_a_file_to_come(earlier, tmp_path):
    for target in (earlier, tmp_path / "new.json"):
        (link := target.with_suffix(".link")).symlink_to(target.name)
        write_file(link, "später")
        assert (link.is_symlink(), target.read_bytes()) == (True, "später".encode())


def test_permissions_are_kept_and_a_new_file_gets_the_usual_ones(earlier, tmp_path):
    usual = earlier.stat().st_mode
    earlier.chmod(0o600)
    with writing(earlier) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600  # before any content
    write_file(new := tmp_path / ("n" * 255), "")
    assert (stat.S_IMODE(earlier.stat().st_mode), new.stat().st_mode) == (0o600, usual)


def test_a_read_only_file_is_not_replaced(earlier, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: path != earlier)  # root may write anything
    with pytest.raises(PermissionError):
        write_file(earlier, "later")
    assert earlier.read_text() == "earlier"


def test_a_mounted_file_is_written_in_place(earlier, monkeypatch):
    def busy(*_):
        raise OSError(errno.EBUSY, "busy")

    monkeypatch.setattr(Path, "replace", busy)
    write_file(earlier, "later")
    assert (earlier.read_text(), list(earlier.parent.iterdir())) == ("later", [earlier])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing/a\.json"):
        write_file(tmp_path / "missing/a.json", "")


def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, "through")
        assert (reader.read(), pipe.is_fifo()) == (b"through", True)


def test_a_descriptor_that_leads_to_a_log_adds_to_it(earlier):
    with earlier.open("a") as log:
        write_file(f"/dev/fd/{log.fileno()}", " and later")
    assert earlier.read_text() == "earlier and later"


def test_a_file_name_that_is_not_utf8_costs_no_result(earlier):
    write_file(earlier, os.fsdecode(b"m\xe4r.vec"))
    assert earlier.read_bytes() == rb"m\udce4r.vec"
