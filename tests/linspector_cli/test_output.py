"""Finished work outlasts a closed pipe and a full disk."""

import json
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest

import probing
from tests.conftest import ROOT
from tests.probing.textcnn.planted import planted_corpus, planted_training, write_corpus
from tests.samples import write_task, write_vectors

REPORT = ROOT / "tests/released/920cc46/format-1.json"
OWN = "--language Toy --task-dir colour.tsv"
COMMANDS = {
    "probe": f"probe toy.vec {OWN} --json out",
    "compare": "compare report.json report.json --json out",
    "embed": "embed toy.vec --words words.txt --out out",
    "units": f"units toy.vec {OWN} --json out",
    "textcnn": "textcnn train corpus.txt --kernels 2 --dimensions 4 --epochs 1 --out out",
}


@pytest.fixture
def run(tmp_path):
    write_task(tmp_path / "colour.tsv")
    write_vectors(tmp_path / "toy.vec")
    write_corpus(tmp_path / "corpus.txt", planted_corpus())
    (tmp_path / "words.txt").write_text("".join(f"word{number}\n" for number in range(99)))
    (tmp_path / "report.json").symlink_to(REPORT)

    def run(line, **options):
        usual = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # A limit on the size of files would leave Python's own cut short.
        environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-m", "linspector_cli", *line.split()]
        return subprocess.run(command, cwd=tmp_path, env=environment, **usual | options)

    return run


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.fixture
def full_disk():
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    return "/dev/full"


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))


def kept(result):
    return [Path(path) for path in re.findall(r"is kept as (.*)\.$", result.stderr, re.MULTILINE)]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_file_is_written_when_nobody_reads_on(run, tmp_path, closed_pipe, command):
    assert run(COMMANDS[command], stdout=closed_pipe, stderr=closed_pipe).returncode == 0
    assert (tmp_path / "out").stat().st_size > 500


@pytest.mark.parametrize("line", ["tasks list", "compare report.json report.json --json -"])
def test_a_closed_pipe_ends_quietly(run, closed_pipe, line):
    result = run(line, stdout=closed_pipe)
    assert (result.returncode, "rror" in result.stderr) == (0, False)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_failed_write_leaves_the_earlier_file(run, tmp_path, command):
    (tmp_path / "out").write_text("earlier")
    before = set(tmp_path.iterdir())
    result = run(COMMANDS[command], preexec_fn=limit_files)
    assert (result.returncode, "Cannot write out: File too large" in result.stderr) == (2, True)
    assert ((tmp_path / "out").read_text(), set(tmp_path.iterdir())) == ("earlier", before)


def test_one_failed_export_costs_neither_the_others_nor_the_result(run, tmp_path, full_disk):
    result = run(f"probe toy.vec {OWN} --csv {full_disk} --latex table.tex")
    assert (result.returncode, "No space left" in result.stderr) == (2, True)
    csv, whole = kept(result)
    report = probing.Report.load(whole)
    assert csv.read_bytes().decode() == report.to_csv()
    assert (tmp_path / "table.tex").read_text() == report.to_latex()
    assert f"{report.scores[0].accuracy:.3f}" in result.stdout


def test_a_full_stdout_is_an_error_after_the_files_are_written(run, tmp_path, full_disk):
    with Path(full_disk).open("w") as full:
        result = run(COMMANDS["compare"], stdout=full)
    assert (result.returncode, "stdout: No space left" in result.stderr) == (2, True)
    assert json.loads((tmp_path / "out").read_text())["differences"]


def test_dev_stdout_gets_no_table_and_keeps_a_log(run, tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as file:
        run("compare report.json report.json --json /dev/stdout", stdout=file)
    earlier, content = log.read_text().split("\n", 1)
    assert (earlier, bool(json.loads(content)["differences"])) == ("earlier", True)


@pytest.mark.parametrize("slip", ["--show vektors", "--graph vectors:0,99"])
def test_a_slip_in_what_to_show_does_not_cost_the_analysis(run, tmp_path, slip):
    assert run(f"{COMMANDS['units']} {slip}").returncode == 2
    assert json.loads((tmp_path / "out").read_text())["sets"]


def test_the_library_saves_whole_or_not_at_all(tmp_path, monkeypatch):
    from probing_data import read_own_tasks, write_tasks

    training, task = planted_training(), write_task(tmp_path / "colour.tsv")
    vectors = write_vectors(tmp_path / "toy.vec")
    explanation = probing.explain_units(vectors, language="Toy", task_dirs=[task])
    (out := tmp_path / "out").write_text("earlier")

    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    for save in (probing.Report.load(REPORT).save, training.save_model, explanation.save):
        with pytest.raises(OSError, match="No space"):
            save(out)
        assert out.read_text() == "earlier"
    with pytest.raises(probing.InputError, match="No space"):
        write_tasks(read_own_tasks([task]).tasks, tmp_path / "tasks")
    assert not [path for path in (tmp_path / "tasks").rglob("*") if path.is_file()]
