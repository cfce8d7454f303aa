import os
import re
import subprocess
import sys

from tests.probing_data.samples import unimorph_rows, write
from tests.probing_data.treebanks import write_treebank


def test_list_shows_languages_or_the_tasks_of_one(linspector):
    assert "Quechua" in linspector("tasks", "list").stdout
    listed = linspector("tasks", "list", "--language", "german", "--suite", "bundled").stdout
    assert "Which grammatical case" in listed
    assert "CC BY-SA 4.0" in listed


def test_fetched_tasks_need_no_network(linspector, shared, tmp_path):
    home = {"LINSPECTOR_HOME": str(tmp_path)}
    offline = {**home, "LINSPECTOR_DATA_MIRROR": str(tmp_path / "nowhere")}
    refused = linspector("tasks", "fetch", "--language", "nl", **offline)
    assert (refused.returncode, "--suite bundled" in refused.stderr) == (2, True)
    assert linspector("tasks", "fetch", "--language", "nl", **home).returncode == 0
    assert "no network: 4" in linspector("tasks", "fetch", "--language", "nl", **offline).stderr


def test_build_writes_the_same_folders_in_any_process(linspector, tmp_path):
    source, out = write(tmp_path / "xx", unimorph_rows()), tmp_path / "out"
    for hash_seed in "12":  # the second run would refuse to change a file
        done = linspector("tasks", "build", source, "--out", out, PYTHONHASHSEED=hash_seed)
        assert done.returncode == 0, done.stderr
    assert "valency: the source has no tag that we know for it." in done.stderr
    assert "odd-feature" in done.stdout
    assert {file.name for file in (out / "case").iterdir()} == {"train.txt", "dev.txt", "test.txt"}
    assert linspector("tasks", "build", source, "--out", out, "--seed", 1).returncode == 2


def test_build_keeps_a_treebanks_splits_and_shows_depths_by_their_range(linspector, tmp_path):
    files = [
        write_treebank(tmp_path / f"xx-{name}.conllu", seed=name) for name in ("train", "test")
    ]
    done = linspector("tasks", "build", *files, "--contextual", "--out", tmp_path)
    assert "train from xx-train.conllu; test from xx-test.conllu" in done.stderr
    assert re.search(r"dependency-relation +4 classes .*\ntree-depth +0 to 3 ", done.stdout)


def test_building_nothing_is_an_error(linspector, tmp_path):
    source = write(tmp_path / "xx", list(unimorph_rows())[:40])
    done = linspector("tasks", "build", source, "--out", tmp_path / "out")
    assert (done.returncode, "too few usable words" in done.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_letters_that_the_terminal_lacks_are_spelled_out():
    command = [sys.executable, "-m", "linspector_cli", "tasks", "list", "--language", "de"]
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    listed = subprocess.run(command, env=environment, capture_output=True, check=True)
    assert rb"Hauses \u2192 genitive" in listed.stdout
