"""One marked method is all that a new export needs."""

import os
import subprocess
import sys

import requests

from tests.conftest import ROOT
from tests.samples import probe_request, write_task, write_vectors
from tests.site import Site

HISTORIC = ROOT / "tests/released/920cc46/format-1.json"
# Python runs this as it starts, so in each process it stands in for an edit of the class.
PRETEND = """
from probing.exports import Exportable, form

@form("Shouted", "the caption in capitals", "caption.txt", "text/plain")
def to_shout(self):
    return self.table().caption.upper()

Exportable.to_shout = to_shout
"""


def test_a_new_export_is_behind_every_door(linspector, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(PRETEND)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{ROOT}")
    vectors, task = write_vectors(tmp_path / "toy.vec"), write_task(tmp_path / "colour.tsv")

    code = f"import probing; print(probing.Report.load('{HISTORIC}').to_shout())"
    assert "GERMAN" in subprocess.check_output([sys.executable, "-c", code], text=True)

    assert "Write the caption in capitals." in linspector("probe", "--help").stdout
    shouted = linspector("probe", vectors, "-l", "Toy", "--task-dir", task, "--shout", "-").stdout
    assert shouted.startswith("TOY.VEC: TOY")
    assert "ACCURACY ON" in linspector("compare", HISTORIC, HISTORIC, "--shout", "-").stdout

    with Site(tmp_path / "home") as site:
        owner = site.client()
        owner.report(run := owner.start(**probe_request(owner, vectors, task)))
        download = owner.call("GET", f"/runs/{run}/exports/shout")
        assert download.text == shouted
        assert "caption.txt" in download.headers["Content-Disposition"]
        assert owner.call("GET", f"/runs/{run}/exports/whisper").status_code == 422
        assert '"shout"' in owner.call("GET", "/openapi.json").text
        assert f'{run}/exports/shout">Shouted' in requests.get(f"{site.url}/runs/{run}/").text
