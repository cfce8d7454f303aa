"""The manual's examples run, its links lead somewhere, and it lists every setting and option."""

import lzma
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests
import typer

import probing
from linspector_cli import make_app
from probing_data.example import EXAMPLE_VECTORS
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Where the examples find their `de.vec`."""
    (tmp_path / "de.vec").write_bytes(lzma.decompress(EXAMPLE_VECTORS.read_bytes()))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", ["first-probe.md", "command.md", "recipes.md"])
def test_the_shell_examples(folder, page):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        ["sh", "-ec", "".join(blocks(page, "sh"))], env=os.environ | {"PATH": path}, check=True
    )
    assert (folder / "result.json").exists()


@pytest.fixture
def case(folder):
    """The score that the Python examples print."""
    score = probing.probe("de.vec", language="de", suite="bundled", tasks="case").score("case")
    assert score.interval[0] > score.majority + 0.3
    return score


def test_the_library_examples(case, capsys):
    exec("".join(blocks("library.md", "python")), {})
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == f"{case.accuracy} {case.interval} {case.coverage} {case.majority}"
    assert "['vectors']" in lines
    assert "(2, 100) [ True  True]" in lines


def test_the_api_example(case, site, capsys):
    exec("".join(blocks("api.md", "python")), {"SITE": site.url})
    link, accuracy = capsys.readouterr().out.splitlines()
    assert float(accuracy) == case.accuracy
    assert f"{case.accuracy:.3f}" in requests.get(link.split()[-1], timeout=60).text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_options_exist(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for line in re.findall(r"^linspector (.*)", text, re.MULTILINE):
        command, words = typer.main.get_command(make_app()), line.partition("#")[0].split()
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for parameter in command.params for name in parameter.opts}
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", " ".join(words))) <= known, line


def options_of(command):
    own = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return own.union(*map(options_of, getattr(command, "commands", {}).values()))


def test_the_manual_names_the_commands_options_and_no_others():
    of_others = {"--detach", "--build", "--scale", "--deploy", "--settings", "--no-deps"}
    pages = [page for page in PAGES if page.name != "benchmarks.md"]
    text = re.sub(r".*(?:pg_restore|python -m).*", "", "".join(page.read_text() for page in pages))
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)) - of_others
    options = options_of(typer.main.get_command(make_app()))
    assert named - {"--help"} == {name for name in options if name.startswith("--")} - {"--cache"}


def test_every_setting_is_documented():
    sources = [*ROOT.glob("linspector_*/**/*.py"), *ROOT.glob("probing*/**/*.py")]
    used = {
        name for path in sources for name in re.findall(r"LINSPECTOR_[A-Z_]+", path.read_text())
    }
    manual = "".join(page.read_text() for page in PAGES)
    assert len(used) > 15
    assert {name for name in used if name not in manual} == set()
