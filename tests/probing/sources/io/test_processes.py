import os
import sys
import time
from functools import partial

import psutil
import pytest

from probing.sources.io.processes import share_out

NUMBERS = range(1, 256)


def whose(marker, parent, fault, numbers):
    """The parent waits until another process has taken a number."""
    results = {}
    for number in numbers:
        if os.getpid() != parent:
            marker.touch()
            if fault == "dies":
                os._exit(1)
        while not marker.exists():
            time.sleep(0.01)
        if fault == "raises":
            raise ValueError("here")
        results[number] = number, os.getpid()
    return results


def shared(tmp_path, fault=None):
    work = partial(whose, tmp_path / "taken", os.getpid(), fault)
    numbers, processes = zip(*share_out(work, NUMBERS, 2, lambda number: None), strict=True)
    assert numbers == tuple(NUMBERS)
    return set(processes) - {os.getpid()}


def test_another_process_does_some_and_is_gone_afterwards(tmp_path):
    (other,) = shared(tmp_path)
    assert not psutil.pid_exists(other)


def test_the_share_of_a_process_that_dies_is_done_here(tmp_path):
    assert not shared(tmp_path, "dies")


def test_all_is_done_here_if_no_process_can_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    (tmp_path / "taken").touch()
    assert not shared(tmp_path)


def test_an_error_is_raised_here(tmp_path):
    with pytest.raises(ValueError, match="here"):
        shared(tmp_path, "raises")
