"""A program that follows the release's manual keeps working."""

import gzip
import json
import multiprocessing
import os
import pkgutil
import re
import shutil
import subprocess
from contextlib import chdir
from itertools import pairwise
from pathlib import Path

import pytest
import requests

import probing
from tests.released import stand_ins
from tests.released.stored import FORMS, INPUTS, RELEASE, stored, with_baselines_in_scores

PAGES = sorted(path.name for path in (RELEASE / "examples").iterdir())
ON_BUNDLED_TASKS = ("api.md", "first-probe.md", "library.md")
RUN_THE_COMMAND = """
import os, runpy, sys
os.environ.update(environment)
sys.argv = ["linspector", *words]
for stream in (1, 2):
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
runpy.run_module("linspector_cli", run_name="__main__")
"""
NAMES = """
    probing.probe probing.compare probing.layers probing.embed probing.train_textcnn
    probing.explain_units probing.InputError probing.Report.load probing.Report.save
    probing.sources.hub.Revision probing_data.build_tasks probing_data.summarise
    probing_data.write_tasks probing_data.example
"""
ROUTES = """
    GET /catalogue, POST /tokens, POST /uploads, HEAD /uploads/ID, PATCH /uploads/ID,
    DELETE /uploads/ID, POST /runs, GET /runs, GET /runs/ID, GET /runs/ID/report,
    GET /runs/ID/exports/ID, GET /runs/ID/details/ID, GET /runs/ID/artifact, PATCH /runs/ID,
    POST /runs/ID/cancel, DELETE /runs/ID
"""


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """Runs the command and gives what it printed. Its processes share one import of torch."""
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["scipy.optimize", "transformers.models.bert.modeling_bert"])
    log = tmp_path_factory.mktemp("command") / "log.txt"

    def run(*words):
        log.write_text("")
        environment = {**os.environ, "HF_HUB_OFFLINE": "1"}
        given = {"words": list(map(str, words)), "environment": environment, "log": log}
        process = processes.Process(target=exec, args=(RUN_THE_COMMAND, given))
        process.start()
        process.join()
        assert process.exitcode == 0, f"linspector {words}: {log.read_text()}"
        return log.read_text()

    return run


def commands_in(script):
    """Runs the script's other lines, and gives the words that the shell hands to `linspector`."""
    record = r"""linspector() { printf '%s\t' "$@"; echo; }"""
    lines = subprocess.check_output(["sh", "-ec", f"{record}\n{script}"], text=True)
    return [line.split("\t")[:-1] for line in lines.splitlines()]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("stand-ins")):
        stand_ins.write_stand_ins()
    return folder


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.slow
def test_the_examples_run_unchanged(page, command, files, tmp_path, monkeypatch, request):
    if page not in ON_BUNDLED_TASKS:
        request.getfixturevalue("shared")
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    if page == "results.md":
        stand_ins.write_results()
    if page == "textcnn.md":
        stand_ins.write_classifier()
    if page == "tasks.md":  # it adds tasks there, which other tests must not see
        monkeypatch.setenv("LINSPECTOR_HOME", str(tmp_path / "home"))
    text, names = (RELEASE / "examples" / page).read_text(), {}
    if page in ("api.md", "command.md"):
        names["SITE"] = request.getfixturevalue("site").url
        text = text.replace("https://probe.example.org", names["SITE"])
    for language, code in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        shutil.rmtree("faroese", ignore_errors=True)  # two examples build it, each in its own way
        if language == "python":
            exec(code, names)
            continue
        for words in commands_in(code):
            assert command(*words)
            for option, value in pairwise(words):
                if option in ("--out", *(f"--{form}" for form in FORMS)):
                    assert Path(value).exists(), words


@pytest.mark.parametrize(("name", "options"), stored("options.json").items())
def test_the_command_has_its_options(command, name, options):
    assert set(options) <= set(re.findall(r"--[a-z-]+", command(*name.split(), "--help")))


def test_the_library_has_its_names():
    for name in NAMES.split():
        pkgutil.resolve_name(name)
    assert issubclass(probing.InputError, ValueError)
    steps, scores = [], []
    report = probing.probe(
        INPUTS / "de.vec",
        language="de",
        tasks=["colour"],
        suite="bundled",
        task_dirs=[INPUTS / "colour.tsv"],
        layers=["vectors"],
        checkpoints=[],
        protocol="converged",
        analyses="all",
        seed=0,
        member=None,
        pooling="mean",
        precision="auto",
        device="auto",
        progress=lambda step, share: steps.append(step),
        on_score=scores.append,
    )
    assert steps
    assert [score.accuracy for score in scores] == [score.accuracy for score in report.scores]
    assert report.score("colour", layer=None, checkpoint="final").covered_accuracy > 0.5
    assert report.command.startswith("linspector probe de.vec")
    details = report.details["colour"]
    assert details.classes and details.confusion and details.errors and details.map
    for result in (report, probing.compare(report, report)):
        exports = [getattr(result, f"to_{form}")() for form in FORMS if form != "html"]
        assert all(isinstance(text, str) for text in exports)
        assert len(result.to_frame())
        assert "<table" in result._repr_html_()


def test_a_new_report_has_the_old_fields():
    """Those of comparisons and of units are held with their values, in test_files.py."""
    old = with_baselines_in_scores(stored("reports/paper.json"))
    new = json.loads(
        probing.probe(INPUTS / "de.vec", "de", tasks="case", suite="bundled").to_json()
    )
    assert set(old) <= set(new)
    assert set(old["model"]) <= set(new["model"])
    for part in ("scores", "tasks", "checkpoints"):
        assert set(old[part][0]) <= set(new[part][0])


def test_training_has_its_fields(command, tmp_path):
    outputs = ("--out", tmp_path / "model.safetensors", "--json", tmp_path / "training.json")
    command("textcnn", "train", INPUTS / "corpus.txt", "--kernels", 2, "--epochs", 1, *outputs)
    training = json.loads((tmp_path / "training.json").read_text())
    assert {"test_accuracy", "interval", "curve", "seed", "kernels", "epochs"} <= set(training)


def test_the_api_has_its_routes(site):
    paths = requests.get(f"{site.url}/api/v1/openapi.json", timeout=60).json()["paths"]
    offered = {
        f"{method.upper()} {re.sub('{.*?}', 'ID', path.removeprefix('/api/v1'))}"
        for path, methods in paths.items()
        for method in methods
    }
    assert {route.strip() for route in ROUTES.split(",")} <= offered
    health = requests.get(f"{site.url}/health", timeout=60).json()
    assert {"database", "broker", "workers", "disk"} <= set(health)


def test_the_api_has_its_steps(site, tmp_path):
    """The lasting kinds of run are in test_home.py."""
    owner = site.client()
    model, task = owner.upload(INPUTS / "de.vec"), owner.upload(INPUTS / "colour.tsv", "data")
    corpus = owner.upload(INPUTS / "corpus.txt", "data")
    (sample := tmp_path / "de.vec.gz").write_bytes(gzip.compress((INPUTS / "de.vec").read_bytes()))
    choice = {"language": "de", "suite": "bundled", "tasks": ["case"]}
    steps = {
        "prepare": choice,
        "sieve": {**choice, "sample": owner.upload(sample, "part")},
        "inspect": {"model": {"uploads": [model]}},
        "tasks": {"task_uploads": [task]},
        "corpus": {"corpus": corpus, "test": None},
    }
    runs = {kind: owner.start(kind=kind, **fields) for kind, fields in steps.items()}
    assert [owner.wait(run)["status"] for run in runs.values()] == ["done"] * len(steps)
    assert "vectors" in str(owner.report(runs["inspect"])["layers"])
    assert owner.call("GET", f"/runs/{runs['tasks']}/artifact").content.startswith(b"PK")
