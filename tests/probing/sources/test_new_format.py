"""A new format is one module and one line, and then works through every door."""

import gzip
import json
import shutil
import subprocess
import sys

import pytest

import probing
from tests.conftest import ROOT
from tests.samples import probe_request, write_task, write_vectors
from tests.site import Site

FORMAT = "word vectors (JSON lines)"
MODULE = f'''
import json
import struct

from probing.sources.static.lines import first_lines, line_batches
from probing.sources.static.rows import KeptRows
from probing.sources.static.source import StaticSource


def open_file(file, options):
    return JsonLines(file, options) if file.head.startswith(b'{{"word":') else None


class JsonLines(StaticSource):
    format = "{FORMAT}"

    def __init__(self, file, options):
        super().__init__(file.name, len(json.loads(first_lines(file, 1)[0])["vector"]), options)
        self.file = file

    def read(self, keys, progress):
        kept, seen = KeptRows(self.dimensions), 0
        for lines in line_batches(self.file, progress):
            rows = list(map(json.loads, lines))
            for at in keys.select([row["word"] for row in rows]):
                values = struct.pack(f"<{{self.dimensions}}f", *rows[at]["vector"])
                kept.add(rows[at]["word"], values, seen + at + 1)
            seen += len(rows)
        return kept.rows([])
'''


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The environment of a process that finds a copy of the engine with the format added."""
    copy = tmp_path_factory.mktemp("extended")
    sources = shutil.copytree(ROOT / "probing", copy / "probing") / "sources"
    (sources / "static/json_lines.py").write_text(MODULE)
    table, start = sources / "formats.py", "FILE_FORMATS = (\n"
    table.write_text(table.read_text().replace(start, f'{start}"static.json_lines",\n'))
    return {"PYTHONPATH": f"{copy}:{ROOT}", "PYTHONSAFEPATH": "1"}


@pytest.fixture
def task(tmp_path):
    return write_task(tmp_path / "colour.tsv")


@pytest.fixture
def plain(tmp_path):
    return write_vectors(tmp_path / "toy.vec")


@pytest.fixture
def model(plain):
    rows = (line.split() for line in plain.read_text().splitlines()[1:])
    lines = [json.dumps({"word": word, "vector": list(map(float, rest))}) for word, *rest in rows]
    path = plain.with_suffix(".jsonl.gz")
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    return path


@pytest.fixture
def expected(plain, task):
    return probing.probe(plain, "Toy", task_dirs=[task])


def assert_same(report, expected):
    assert report["model"]["format"] == FORMAT
    assert report["checkpoints"][0]["vectors_checksum"] == expected.checkpoints[0].vectors_checksum
    assert report["scores"][0]["accuracy"] == expected.scores[0].accuracy


def test_the_library_refuses_it_until_it_is_added(extended, model, monkeypatch):
    with pytest.raises(probing.InputError, match="is a JSON file"):
        probing.layers(model)
    for name, value in extended.items():
        monkeypatch.setenv(name, value)
    script = "import probing, sys; print(probing.layers(sys.argv[1])[0].width)"
    assert subprocess.check_output([sys.executable, "-c", script, model]).strip() == b"8"


def test_the_command_probes_it(extended, model, task, expected, linspector):
    run = linspector("probe", model, "--language=Toy", "--task-dir", task, "--json=-", **extended)
    assert_same(json.loads(run.stdout), expected)


def test_the_site_takes_and_probes_it(extended, model, task, expected, tmp_path):
    with Site(tmp_path / "site", **extended) as site:
        owner = site.client()
        assert_same(owner.report(owner.start(**probe_request(owner, model, task))), expected)
