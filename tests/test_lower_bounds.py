"""The main paths work with the oldest release of each dependency that pyproject.toml allows."""

import json
import os
import subprocess
import sys
import sysconfig
import tomllib

import pytest
import requests

import probing
from tests.conftest import ROOT
from tests.linspector_web import test_uploads
from tests.samples import probe_request, write_task, write_vectors
from tests.site import Site

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = sorted({each for extra in PROJECT["optional-dependencies"].values() for each in extra})
CHECKOUT = {"PYTHONPATH": str(ROOT)}


def install(python, requirements):
    oldest = [requirement.replace(">=", "==") for requirement in requirements]
    options = ["--quiet", "--no-compile", "--only-binary=:all:"]
    pip = [sys.executable, "-m", "pip", "--python", python]
    subprocess.run([*pip, "install", *options, *oldest], check=True)


def run(python, *arguments, cwd=None, **environment):
    environment = os.environ | CHECKOUT | environment
    command = [python, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Warning:" not in done.stderr
    return done.stdout


def accuracies(report):
    return [score["accuracy"] for score in report["scores"]]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    if sys.version_info[:2] != (3, 11):
        pytest.skip("needs Python 3.11, for which the oldest releases have wheels")
    folder = tmp_path_factory.mktemp("oldest")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    install(folder / "bin/python", PROJECT["dependencies"])
    return folder / "bin/python"


def test_every_dependency_has_a_lower_bound():
    assert [each for each in PROJECT["dependencies"] + EXTRAS if ">=" not in each] == []


@pytest.mark.slow
def test_the_command_the_library_and_the_site(python, tmp_path):
    vectors = write_vectors(tmp_path / "toy.vec", signal=1.5)
    task = write_task(tmp_path / "colour.tsv")
    pinned = probing.probe(vectors, "Toy", task_dirs=[task]).to_dict()
    expected = pytest.approx(accuracies(pinned), abs=0.01)

    def command(line):
        return run(python, "-m", "linspector_cli", *line.split(), cwd=tmp_path)

    command("probe toy.vec -l Toy --task-dir colour.tsv --analyses all --json a.json --html a.html")
    assert accuracies(json.loads((tmp_path / "a.json").read_text())) == expected
    assert "colour" in command("compare a.json a.json").lower()
    library = "import probing; print(probing.probe('toy.vec', 'Toy', task_dirs=['colour.tsv'])"
    printed = run(python, "-c", f"{library}.to_json())", cwd=tmp_path)
    assert accuracies(json.loads(printed)) == expected

    with Site(tmp_path / "home", (python, "-m", "linspector_cli"), **CHECKOUT) as site:
        owner = site.client()
        test_uploads.test_what_arrived_before_a_dropped_connection_is_kept(site, owner)
        probed = owner.start(**probe_request(owner, vectors, task))
        assert accuracies(owner.report(probed)) == expected
        trained = owner.start(kind="textcnn", example=True, kernels=2, epochs=1)
        assert owner.report(trained)["sets"]
        pages = ["", "tasks/", f"runs/{probed}/", f"runs/{trained}/", "static/js/start/main.js"]
        pages += ["api/v1/openapi.json", f"api/v1/runs/{probed}/exports/html"]
        assert [page for page in pages if not requests.get(f"{site.url}/{page}").ok] == []


@pytest.mark.slow
def test_the_extras(python):
    # torch is gigabytes, so it and pytest come from our own environment, where it is the oldest.
    import torch

    assert f"torch>={'.'.join(torch.__version__.split('.')[:2])}" in EXTRAS
    install(python, [each for each in EXTRAS if not each.startswith("torch")])
    (packages,) = python.parent.parent.glob("lib/*/site-packages")
    (fallback := packages / "ours.pth").write_text(sysconfig.get_path("purelib"))
    test = "tests/probing/sources/onnx/test_onnx.py::test_every_layer_equals_hidden_states"
    tests = [test, "tests/probing/sources/transformer/test_vectors.py", "-k", "onnx or llama"]
    try:
        plugins = ["-p", "pytest_django.plugin", "-p", "no:cacheprovider"]
        run(python, "-m", "pytest", *plugins, *tests, cwd=ROOT, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    finally:
        fallback.unlink()
