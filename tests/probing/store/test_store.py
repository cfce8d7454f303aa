import errno
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import probing
from probing.hub_policy import VISITOR_VARIABLE
from probing.pipeline import stored_vectors
from probing.schema import Notice
from probing.sources.neural.store import LayerStore
from probing.sources.static.source import StaticSource
from probing.store import entries, key_of, open_store
from probing.store.folder import VECTORS, store_folder
from probing_data.errors import InputError
from probing_data.task import InputType, InSentence
from tests.probing.made_up import blobs, table_of, write_task, write_vectors

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
OURS = st.sampled_from([InputType.WORD, InSentence("a b", 1), Notice("a", "\udc80", ("c",))])
VALUES = st.recursive(
    SCALARS | OURS,
    lambda inner: (
        st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text() | OURS, inner)
    ),
    max_leaves=8,
)


def round_trip(value, folder):
    with (folder / "entry").open("w+b") as file:
        entries.write_entry(file, value)
        return entries.read_entry(file)


@given(VALUES)
def test_a_value_comes_back_with_its_types(tmp_path_factory, value):
    assert repr(round_trip(value, tmp_path_factory.getbasetemp())) == repr(value)


def test_arrays_come_back_with_their_layout(tmp_path):
    matrix = np.arange(12, dtype="f4").reshape(3, 4)
    arrays = [matrix > 3, matrix, matrix.T, matrix[::2, 1], matrix[:0], np.float64(0.1), matrix]
    for array, read in zip(arrays, round_trip(arrays, tmp_path), strict=True):
        np.testing.assert_array_equal(read, array, strict=True)
        assert np.isfortran(np.asarray(read)) == np.isfortran(np.asarray(array))


def test_an_entry_builds_no_class_but_ours(tmp_path, monkeypatch):
    for name in ("pathlib:Path", "probing.store:Store", "probing.store.folder:Path"):
        monkeypatch.setattr(entries, "_name_of", lambda value, name=name: name)
        assert round_trip(InSentence("a", "b"), tmp_path) is None


def test_every_damaged_byte_is_a_miss(store):
    open_store().put(key := key_of("a"), {"x": np.arange(3)})
    (entry,) = store.rglob("*.entry")
    whole = entry.read_bytes()
    for place in range(len(whole)):
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 128]) + whole[place + 1 :],
        ):
            entry.write_bytes(damaged)
            assert open_store().get(key) is None


def test_what_cannot_be_identified_is_not_stored(store):
    assert [open_store().remember(key_of("a", None), lambda n=n: n) for n in (1, 2)] == [1, 2]
    assert not list(store.iterdir())


def test_visitors_share_no_store(monkeypatch, store):
    monkeypatch.setenv(VISITOR_VARIABLE, "1")
    assert open_store().folder.root == store
    monkeypatch.delenv("LINSPECTOR_CACHE_DIR")
    assert open_store().folder is None


def test_the_entry_that_was_used_longest_ago_goes_first(store, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_CACHE_GB", "0.001")
    values = open_store()
    for number in range(4):
        values.put(key_of(number), np.zeros(200_000, np.uint8))
        os.utime(values.folder.path("results", key_of(number)), (number, number))
    values.get(key_of(0))
    values.put(key_of(4), np.zeros(200_000, np.uint8))
    assert [number for number in range(5) if values.get(key_of(number)) is not None] == [0, 4]


def test_vectors_go_before_older_results(store, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_CACHE_GB", "0.001")
    open_store().put(key_of("scores"), [0.5])
    folder = store_folder()
    os.utime(folder.path("results", key_of("scores")), (0, 0))
    for number in range(3):
        folder.add(LayerStore("tiny", {"low": 100}, 1000).draft, VECTORS, key_of(number))
        os.utime(folder.path(VECTORS, key_of(number)), (1 + number,) * 2)
    assert len(folder.files(VECTORS)) == 2
    assert open_store().get(key_of("scores")) == [0.5]


def test_the_draft_of_a_killed_process_is_deleted_but_not_one_in_use(store):
    in_use = LayerStore("tiny", {"low": 3}, 5)
    (abandoned := store / VECTORS / f"{'0' * 32}.draft").write_bytes(bytes(100))
    LayerStore("tiny", {"low": 3}, 5)
    assert not abandoned.exists()
    assert list((store / VECTORS).iterdir()) == [in_use.draft.path]


def test_a_full_disk_costs_no_value(store, monkeypatch, caplog):
    def full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(probing.store, "write_entry", full)
    monkeypatch.setattr(os, "posix_fallocate", full, raising=False)
    assert [open_store().remember(key_of(n), lambda n=n: n) for n in (1, 2)] == [1, 2]
    assert len(caplog.messages) == 1
    with pytest.raises(InputError, match="larger disk"):
        LayerStore("tiny", {"low": 3}, 5)
    assert not list(store.rglob("*.*"))


def churn(seed):
    values = open_store()
    for number in np.random.default_rng(seed).integers(40, size=300).tolist():
        expected = np.full(5000, number)
        assert np.array_equal(values.remember(key_of(number), expected.copy), expected)
        if number == 0:
            values.folder.clear()


@pytest.mark.slow
def test_several_processes_share_a_full_store(store, monkeypatch, capfd):
    monkeypatch.setenv("LINSPECTOR_CACHE_GB", "0.0005")
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        list(pool.map(churn, range(3)))
    assert not capfd.readouterr().err
    assert not list(store.rglob("*.draft"))


def test_a_wrong_cap_is_refused(monkeypatch):
    monkeypatch.setenv("LINSPECTOR_CACHE_GB", "10GB")
    with pytest.raises(InputError, match="LINSPECTOR_CACHE_GB is '10GB'"):
        open_store()


@pytest.fixture
def table(tmp_path):
    vectors, labels = blobs()
    write_task(tmp_path / "tasks/blobs", labels)
    return table_of(vectors)


def probe(model, folder, **options):
    return probing.probe(model, "de", task_dirs=[folder / "tasks"], **options)


@pytest.mark.parametrize(("pace", "reads"), [(0, 2), (1e30, 1)])
def test_static_vectors_are_stored_only_if_slow(store, table, tmp_path, monkeypatch, pace, reads):
    path, passes, embed = write_vectors(tmp_path / "de.vec", table), [], StaticSource.embed
    fresh = [probe(path, tmp_path, seed=seed, cache=False) for seed in (0, 0, 1)]
    monkeypatch.setattr(stored_vectors, "BYTES_A_SECOND", pace)
    monkeypatch.setattr(StaticSource, "embed", lambda *given: passes.append(1) or embed(*given))
    for expected in fresh:
        assert probe(path, tmp_path, seed=expected.seed) == expected
        (tmp_path / f"{len(passes)}.json").touch()  # a neighbour of the file is no part of it
    assert len(passes) == reads


def test_the_word_list_beside_a_matrix_is_part_of_it(store, table, tmp_path):
    np.save(tmp_path / "de.npy", list(table.values()))
    reports = []
    for words in (list(table), list(table)[::-1]):
        (tmp_path / "de.words.txt").write_text("\n".join(words))
        reports.append(probe(tmp_path / "de.npy", tmp_path))
    assert reports[0].scores != reports[1].scores
    assert reports[1] == probe(tmp_path / "de.npy", tmp_path, cache=False)


def test_a_file_that_changes_during_a_run_is_not_stored(store, table, tmp_path):
    path = write_vectors(tmp_path / "de.vec", table)
    other = dict(zip(table, reversed(table.values()), strict=True))
    first = probe(path, tmp_path, on_score=lambda score: write_vectors(path, other))
    assert probe(path, tmp_path) == probe(path, tmp_path, cache=False) != first


@pytest.mark.parametrize("as_model", [lambda table: table, lambda table: table.get])
def test_a_dict_or_function_that_changes_is_asked_again(store, table, tmp_path, as_model):
    first = probe(model := as_model(table), tmp_path)
    table |= dict(zip(table, list(table.values())[::-1], strict=True))
    assert probe(model, tmp_path).scores == probe(model, tmp_path, cache=False).scores
    assert probe(model, tmp_path).scores != first.scores


def test_the_command_lists_and_clears_only_its_own(store, table, tmp_path, linspector, monkeypatch):
    monkeypatch.setattr(stored_vectors, "BYTES_A_SECOND", 1e30)
    path = write_vectors(tmp_path / "de.vec", table)
    done = linspector("probe", path, "-l", "de", "--task-dir", tmp_path / "tasks", "--no-cache")
    assert (done.returncode, list(store.iterdir())) == (0, [])
    probe(path, tmp_path)
    (own := store / "results/thesis.entry").touch()
    listed = linspector("cache", "list").stdout
    assert "de.vec (de)" in listed
    assert "500 texts" in listed
    assert "of 10 GB" in listed
    assert linspector("cache", "clear").returncode == 0
    assert list(store.rglob("*.*")) == [own]
