"""Fits need what is estimated, and a run that cannot fit is refused before it starts."""

import hashlib
import threading
import tracemalloc

import numpy as np
import psutil
import pytest

import probing
from probing.baselines.counting import word_lookup
from probing.probes import converged, memory
from probing.sources.static.source import checksum_of
from probing_data.errors import InputError
from tests.probing.made_up import numbered


def peak_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("rows", "width", "classes"), [(300, 6000, 3), (6000, 8, 300)])
def test_a_fit_takes_about_what_is_estimated(rows, width, classes):
    task = numbered(np.arange(rows + 400) % classes, (rows, 300, 100))
    vectors = np.random.default_rng(0).standard_normal((rows + 400, width), np.float32)
    share = peak_of(lambda: converged.fit([vectors], task)) / memory.fit_bytes(task, width)
    assert 0.6 < share < 2  # a sample of its rows counts for much in so small a task


def test_counting_holds_no_array_of_labels_by_training_rows():
    task = numbered(np.arange(10_200) % 500, (10_000, 100, 100))
    assert peak_of(lambda: word_lookup(task)) < 500 * 10_000


def test_a_run_that_cannot_fit_is_refused_before_a_vector_is_read(tmp_path, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_MEMORY_GB", "0.1")
    (vectors := tmp_path / "wide.vec").write_text("1 20000\nw0" + " 1" * 20_000 + "\n")
    rows, steps = [(f"w{row}", "ab"[row % 2]) for row in range(4000)], []
    numbers = r"about 0\.\d\d GB .* 2,800 training rows with 2 labels .* 20,000 dim.* 0\.10 GB"
    with pytest.raises(InputError, match=numbers):
        probing.probe(vectors, "en", tasks=rows, progress=lambda step, done: steps.append(step))
    assert steps[-1] == "Opening the model"


def test_the_checksum_drops_the_sign_of_zero_and_leaves_unknown_words_untouched():
    vectors, process = np.zeros((4000, 20_000), np.float32), psutil.Process()
    vectors[70, :2] = -0.0, 1.5
    before = process.memory_info().rss
    checksum = checksum_of(vectors)
    assert process.memory_info().rss - before < vectors.nbytes / 4
    assert not np.signbit(vectors[70]).any()
    assert checksum == hashlib.sha256(vectors.data).hexdigest()


def test_a_large_fit_waits_for_another(monkeypatch):
    monkeypatch.setenv("LINSPECTOR_MEMORY_GB", "1")
    task, order = numbered(np.arange(500) % 2), []

    def fit(needed):
        with memory.room_for(needed, task, "vectors"):
            order.append(needed)

    large, small = (threading.Thread(target=fit, args=(n,)) for n in (900_000_000, 60_000_000))
    with memory.room_for(100_000_000, task, "vectors"):
        large.start()
        small.start()
        small.join()
        order.append("first ends")
    large.join()
    assert order == [60_000_000, "first ends", 900_000_000]
