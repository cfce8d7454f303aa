"""An installed Linspector works outside the checkout, with no network and no extras."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import requests

from tests.conftest import ROOT
from tests.site import Site

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


@pytest.fixture(params=["wheel", "git"])
def installed(request, environment, tmp_path):
    if not (shutil.which("npm") and (ROOT / ".git").exists()):
        pytest.skip("needs npm and a git checkout")
    wanted = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":  # by way of the source archive, which must be complete too
        subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
        subprocess.run([sys.executable, "-m", "build", tmp_path / "clone"], check=True)
        (wanted,) = (tmp_path / "clone/dist").glob("*.whl")
    pip = [environment / "pip", "--quiet"]
    subprocess.run([*pip, "uninstall", "--yes", "linspector"], check=True)
    options = ["--no-compile", "--constraint", ROOT / "requirements.txt"]
    subprocess.run([*pip, "install", *options, wanted], check=True)
    return environment / "linspector"


def test_it_probes_exports_and_serves(installed, tmp_path):
    offline = {"LINSPECTOR_DATA_MIRROR": "http://127.0.0.1:1", "PYTHONPATH": ""}
    (vectors,) = installed.parent.parent.glob("lib/*/site-packages/probing_data/example/*.xz")
    command = [installed, "probe", vectors, "--language", "de", "--suite", "bundled"]
    command += ["--json", "-", "--html", "result.html"]
    scores = json.loads(subprocess.check_output(command, cwd=tmp_path, env=os.environ | offline))[
        "scores"
    ]
    assert len(scores) >= 8
    assert "Highcharts" in (tmp_path / "result.html").read_text()

    with Site(tmp_path / "home", (installed,), **offline) as site:
        owner = site.client()
        run = owner.start(kind="probe", language="de", suite="bundled", model={"example": True})
        assert owner.report(run)["scores"] == scores
        static = ("static/vendor/highcharts.js", "static/js/start/main.js")
        for path in ("", f"runs/{run}/", *static, "manual/terms.md", "manual/result.png"):
            assert requests.get(f"{site.url}/{path}").ok, path
