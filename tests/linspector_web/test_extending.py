"""A new type of run is one package, and a new option of `probe` is one line."""

import json
import shutil
import subprocess
import sys

import pytest
import requests

from tests.conftest import ROOT
from tests.samples import probe_request
from tests.site import Site

PACKAGE = {
    "__init__.py": """
from dataclasses import dataclass
from uuid import UUID

from linspector_web.runs.requests import RunRequest


@dataclass(frozen=True, kw_only=True)
class CountRequest(RunRequest):
    lasting = True
    text: UUID

    def upload_ids(self):
        return [self.text]


@dataclass(frozen=True)
class Count:
    words: int
    file: str
    first_word: str = ""


REQUEST = CountRequest
""",
    "job.py": """
import sys

from linspector_web.runs.count import Count


def run(request, job):
    assert not {"django", "pydantic"} & sys.modules.keys()
    words = (path := job.file(request.text)).read_text().split()
    return Count(len(words), path.name, words[0])
""",
    "page.py": """
from linspector_web.runs.count import Count
from linspector_web.runs.page import ResultPage, public


class CountPage(ResultPage[Count]):
    template = "count/page.html"

    def load(self, report):
        return Count(**report)

    def context(self, result):
        return {"count": result}

    def for_link_holder(self, report):
        return public("file")(report)


PAGE = CountPage()
""",
    "page.html": """{% extends "result/base.html" %}
{% block result %}{{ count.file }} has {{ count.words }} words: {{ count.first_word }}{% endblock %}
""",
}
OPTION = '    remark: str = option("", "Anything.")\n'


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The environment of a process that finds a copy of the code with both added."""
    copy = tmp_path_factory.mktemp("extended")
    for folder in ("probing", "linspector_web", "templates"):
        shutil.copytree(ROOT / folder, copy / folder)
    (copy / "static").symlink_to(ROOT / "static")
    (package := copy / "linspector_web/runs/count").mkdir()
    for name, content in PACKAGE.items():
        (package / name).write_text(content)
    spec, before = copy / "probing/spec.py", "    model: Any\n"
    spec.write_text(spec.read_text().replace(before, before + OPTION))
    return {"PYTHONPATH": f"{copy}:{ROOT}", "PYTHONSAFEPATH": "1"}


@pytest.fixture(scope="module")
def site(extended, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), **extended) as running:
        yield running


def test_a_new_type_of_run_works_through_the_api_and_its_page(site, owner, task):
    assert owner.call("POST", "/runs", json={"kind": "count"}).status_code == 422
    run = owner.start(kind="count", text=owner.upload(task, "data"))
    assert owner.report(run) == {"words": 1200, "file": "colour.tsv", "first_word": "word0"}
    assert site.client().report(run) == {"words": 1200, "file": "colour.tsv"}
    for headers in (owner.headers, {}):
        page = requests.get(f"{site.url}/runs/{run}/", headers=headers).text
        assert "colour.tsv has 1200 words" in page
        assert ("word0" in page) == bool(headers)


def test_the_library_takes_a_new_option(extended, vectors, task):
    script = (
        "import probing, sys; "
        "print(probing.probe(sys.argv[1], 'Toy', task_dirs=sys.argv[2], remark='hi').command)"
    )
    command = subprocess.check_output([sys.executable, "-c", script, vectors, task], env=extended)
    assert b"--remark hi" in command


@pytest.mark.parametrize("remote", [False, True])
def test_the_command_takes_a_new_option(extended, site, linspector, vectors, task, remote):
    options = ["--language=Toy", "--task-dir", task, "--remark=hi", "--json=-"]
    run = linspector("probe", vectors, *options, *[f"--server={site.url}"] * remote, **extended)
    assert "--remark hi" in json.loads(run.stdout)["command"]


def test_the_api_takes_a_new_option_within_its_limits(owner, vectors, task):
    request = probe_request(owner, vectors, task, remark="hi")
    for wrong in ({"remark": "x" * 201}, {"device": "cpu"}, {"task_dirs": [str(task)]}):
        assert owner.call("POST", "/runs", json=request | wrong).status_code == 422
    assert "--remark hi" in owner.report(owner.start(**request))["command"]
