import json
import os
import subprocess
import sys
from itertools import chain
from pathlib import Path

import numpy as np
import pytest

import probing
from tests.conftest import ROOT
from tests.samples import write_task, write_vectors


@pytest.fixture
def toy(tmp_path):
    task = write_task(tmp_path / "colour.tsv")
    return write_vectors(tmp_path / "toy.vec"), "--language", "Toy", "--task-dir", task


def test_the_table_goes_to_stdout_and_progress_to_stderr(linspector, toy, tmp_path):
    result = linspector("probe", *toy, "--json", tmp_path / "out.json")
    (score,) = json.loads((tmp_path / "out.json").read_text())["scores"]
    assert f"{score['accuracy']:.3f}" in result.stdout
    assert "Reading toy.vec" in result.stderr
    assert json.loads(linspector("probe", *toy, "--json", "-").stdout)["scores"] == [score]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", (), "is empty"),
        (b"%PDF-1.5\n", (), "PDF"),
        (b"2 3\nHaus 0.1 0.2 0.3\nMaus 0.1 0.", (), "cut short"),
        (b"2 3\nq1 0.1 0.2 0.3\nq2 0.1 0.2 0.3\n", (), "knows none"),
        (b"", ("--language", "Germna"), "Did you mean 'German'?"),
        (b"", ("--tasks", "caes"), "Did you mean 'case'?"),
        (b"", ("--suite", "published", "--json", "/no/such/folder.json"), "Cannot write"),
    ],
)
def test_bad_input_gets_one_message(linspector, tmp_path, content, options, cause):
    (path := tmp_path / "bad.vec").write_bytes(content)
    chosen = {"--language": "de", "--suite": "bundled", "--tasks": "pos"}
    chosen.update(zip(options[::2], options[1::2], strict=True))
    result = linspector("probe", path, *chain(*chosen.items()))
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.count("Error:") == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_with_no_network_the_remedies_are_named(linspector, toy, tmp_path):
    offline = {"LINSPECTOR_DATA_MIRROR": "http://127.0.0.1:1", "LINSPECTOR_HOME": str(tmp_path)}
    result = linspector("probe", toy[0], "--language", "de", **offline)
    assert result.returncode == 2
    assert "--suite bundled" in result.stderr
    assert "LINSPECTOR_DATA_MIRROR" in result.stderr
    scores = json.loads(linspector("example", "--json", "-", **offline).stdout)["scores"]
    assert scores[0]["task"] == "case"
    assert scores[0]["accuracy"] > scores[0]["majority"] + 0.2


def test_an_input_is_never_overwritten(linspector, toy):
    before = toy[0].read_bytes()
    assert linspector("probe", *toy, "--json", toy[0]).returncode == 2
    assert toy[0].read_bytes() == before


def test_a_files_name_cannot_drive_the_terminal(linspector, toy):
    path = toy[0].rename(toy[0].with_name("\x1b[31m[red]a.vec"))
    result = linspector("probe", path, *toy[1:])
    assert "\x1b" not in result.stdout + result.stderr
    assert "[red]a.vec" in result.stdout


def test_embed_keeps_the_words_order_and_layers_lists_the_width(linspector, toy, tmp_path):
    (words := tmp_path / "words.txt").write_bytes(
        "word2\r\nnothing\r\n\r\nWORD2\r\n".encode("utf-16")
    )
    assert (
        linspector("embed", toy[0], "--words", words, "--out", tmp_path / "x.npz").returncode == 0
    )
    arrays = np.load(tmp_path / "x.npz")
    row = np.float32(toy[0].read_text().splitlines()[3].split()[1:])
    np.testing.assert_array_equal(arrays["vectors"], [row, np.zeros(8), row])
    assert arrays["found"].tolist() == [True, False, True]
    assert linspector("layers", toy[0]).stdout.split()[-3:] == ["vectors", "yes", "8"]


@pytest.mark.parametrize(
    ("probing_too", "absent"),
    [(False, {"numpy", "django"}), (True, {"torch", "django", "sklearn"})],
)
def test_heavy_libraries_are_imported_only_when_needed(toy, probing_too, absent):
    arguments = ["probe", *map(str, toy)] if probing_too else ["--help"]
    command = [sys.executable, "-X", "importtime", "-m", "linspector_cli", *arguments]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("| ")[2].strip() for line in lines.splitlines()}
    assert "typer" in imported
    assert not imported & absent


def test_a_server_gives_what_this_machine_gives(linspector, site, tmp_path):
    large = write_vectors(tmp_path / "large.vec", filler=150_000)
    early = write_vectors(tmp_path / "epoch1.vec", signal=1)
    options = ("--language", "Toy", "--task-dir", write_task(tmp_path / "colour.tsv"))
    options += ("--checkpoint", early, "--json", "-")
    remote = linspector("probe", large, *options, "--server", site.url)
    assert json.loads(remote.stdout) == json.loads(linspector("probe", large, *options).stdout)
    assert "Picking the rows of large.vec" in remote.stderr
    assert f"{site.url}/runs/" in remote.stderr


def test_a_servers_refusal_reads_like_a_local_one(linspector, site, toy):
    toy[0].write_bytes(b"%PDF-1.5\n")
    with pytest.raises(probing.InputError) as local:
        probing.layers(toy[0])
    before = set(site.files())
    remote = linspector("probe", *toy, "--server", site.url)
    assert (remote.returncode, str(local.value) in remote.stderr) == (2, True)
    assert set(site.files()) <= before
    assert "cannot be reached" in linspector("probe", *toy, "--server", "127.0.0.1:1").stderr


def test_the_examples_command_repeats_it_from_any_folder(linspector, tmp_path):
    first = json.loads(linspector("example", "--json", "-").stdout)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    again = subprocess.check_output(
        f"{first['command']} --json -", shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}
    )
    assert json.loads(again) == first
