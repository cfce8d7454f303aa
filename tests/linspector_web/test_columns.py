"""The owner's say in how a table is read, through the API and through `--server`."""

import gzip
import itertools
import json
import re

import pytest

from tests.repeating import assert_repeats, run_in
from tests.samples import LABELS, probe_request, write_task, write_vectors

COLUMNS = {"text_column": "Wortform", "label_column": 3}
ENDINGS = ("a", "en", "ila", "osta", "arium", "ilitas", "abamus", "issimorum")


@pytest.fixture
def table(tmp_path):
    """Either of two columns could be the label."""
    rows = (f"word{n},{'ab'[n // 7 % 2]},{LABELS[n % 3]}\n" for n in range(600))
    (path := tmp_path / "colour.csv").write_text("Wortform,Gruppe,Farbe\n" + "".join(rows))
    return path


def test_an_unclear_table_is_asked_about_and_then_read_as_told(owner, table):
    request = {"kind": "tasks", "task_uploads": [owner.upload(table, "data")]}
    state = owner.wait(owner.start(**request))
    assert (state["status"], "--label-column" in state["error"]) == ("failed", True)
    question = state["question"]
    assert (question["table"], "label" in question["needed"]) == ("colour.csv", True)
    assert [question["header"], *question["rows"]].count(["word0", "a", "red"]) == 1

    report = owner.report(owner.start(**request, **COLUMNS))
    assert report["tasks"][0]["classes"] == dict.fromkeys(LABELS, 200)
    (line,) = report["how_read"]
    assert "Farbe" in line


def test_only_the_owner_is_asked(site, owner, vectors, table):
    run = owner.start(**probe_request(owner, vectors, table))
    assert owner.wait(run)["question"]["rows"]
    owner.call("PATCH", f"/runs/{run}", json={"shares_text": True})
    assert "word0" not in json.dumps(site.client().state(run))


@pytest.mark.parametrize("contextual", [False, True])
def test_a_probe_keeps_the_first_reading(site, owner, vectors, table, contextual):
    run = owner.start(**probe_request(owner, vectors, table, contextual=contextual, **COLUMNS))
    report = owner.report(run)
    assert report["scores"][0]["accuracy"] > 0.95
    (line,) = report["how_read"]
    assert line.startswith("colour.csv")
    assert_repeats(report, table.parent)
    assert site.client().report(run)["how_read"] == []


def test_a_server_reads_tables_as_this_machine_does(site, vectors, tmp_path):
    (tmp_path / "tone").mkdir()
    splits = {"train": range(400), "dev": range(400, 500), "test": range(500, 600)}
    for name, rows in splits.items():
        lines = "".join(f"{LABELS[n % 3]}\tword{n}\n" for n in rows)
        (tmp_path / f"tone/{name}.txt").write_text(lines)
    (tmp_path / "one.csv").write_text("".join(f"{n % 3}x,word{n}\n" for n in range(600)))
    command = "linspector probe toy.vec --language Toy --task-dir one.csv --task-dir tone"
    command += " --text-column 2 --label-column 1"
    here, there = (run_in(tmp_path, command + more) for more in ("", f" --server {site.url}"))
    assert len(here["how_read"]) == 4
    for part in ("how_read", "command", "tasks", "scores"):
        assert there[part] == here[part]


def test_a_server_gives_a_lexicons_tasks_as_this_machine_does(site, vectors, tmp_path):
    tags = ("N;NOM;SG", "V;PRS;SG", "ADJ;NOM;SG")
    stems = list(map("".join, itertools.product("bdfgkmnpst", "aeiou", "lmnrstbdfg", ENDINGS)))
    rows = (f"{stem}\t{stem}\t{tags[n % 3]}\n" for n, stem in enumerate(stems))
    (tmp_path / "toy.unimorph").write_text("".join(rows))
    vectors.write_text(re.sub(r"word(\d+)", lambda n: stems[int(n[1])], vectors.read_text()))
    command = "linspector probe toy.vec --language Toy --task-dir toy.unimorph"
    here, there = (run_in(tmp_path, command + more) for more in ("", f" --server {site.url}"))
    for part in ("how_read", "command", "tasks", "scores"):
        assert there[part] == here[part]


def test_task_names_never_lead_outside_the_uploads(owner, task, tmp_path):
    other = write_task(tmp_path / "other.tsv")
    request = {"task_uploads": [owner.upload(task, "data")], "task_names": [task.name, str(other)]}
    report = owner.report(owner.start(kind="tasks", **request))
    assert [each["id"] for each in report["tasks"]] == ["colour"]


def test_a_sieve_is_for_the_chosen_columns(owner, table, tmp_path):
    large = write_vectors(tmp_path / "large.vec", filler=20_000)
    (sample := tmp_path / "sample").write_bytes(gzip.compress(large.read_bytes()[: 1 << 20]))
    choice = {"language": "Toy", "task_uploads": [owner.upload(table, "data")], **COLUMNS}
    run = owner.start(kind="sieve", sample=owner.upload(sample, "part"), **choice)
    assert len(owner.report(run)["sieve"]["words"]) > 0

    sifted = owner.announce("a.vec", 4, "part", sifted_for=json.dumps(choice))
    owner.send(upload := sifted.headers["Location"][-36:], 0, b"a 1\n")
    request = {"kind": "probe", "model": {"uploads": [upload]}, **choice}
    assert owner.call("POST", "/runs", json=request | {"text_column": 2}).status_code == 409
    assert owner.call("POST", "/runs", json=request).status_code == 201


def test_a_corpus_is_read_as_told(site, owner, tmp_path):
    rows = (f"a text on word{n},{'ab'[n % 2]},{LABELS[n % 3]}\n" for n in range(60))
    (path := tmp_path / "corpus.csv").write_text("Satz,Gruppe,Farbe\n" + "".join(rows))
    request = {"corpus": owner.upload(path, "data")}
    assert owner.wait(owner.start(kind="corpus", **request))["question"]["table"] == "corpus.csv"
    request |= {"text_column": 1, "label_column": "Farbe"}
    preview = owner.report(owner.start(kind="corpus", **request))
    assert (preview["corpora"][0]["labels"], "Farbe" in preview["how_read"][0]) == (3, True)
    run = owner.start(kind="textcnn", kernels=2, dimensions=4, epochs=1, **request)
    assert owner.report(run)["how_read"] == preview["how_read"]
    assert "Farbe" not in json.dumps(site.client().report(run))


@pytest.mark.parametrize(
    "wrong",
    [{"text_column": "x" * 201}, {"ignore_columns": [1] * 1001}, {"label_type": "word"}],
    ids=lambda wrong: next(iter(wrong)),
)
def test_a_wrong_column_is_refused_by_its_name(owner, wrong):
    response = owner.call("POST", "/runs", json={"kind": "tasks", **wrong})
    assert response.status_code == 422
    assert response.json()["detail"].startswith(next(iter(wrong)))
