"""What a link holder reads of a result: numbers, and only the text that is declared public."""

import json
import sqlite3
from contextlib import closing
from importlib import import_module

import pytest

import probing
from linspector_web.jobs.job import Job
from linspector_web.models import Run
from linspector_web.runs.catalogue import job_of, parse_request, request_types
from linspector_web.runs.page import page_of
from linspector_web.security.owners import owner_from
from probing_data.progress import silent
from tests.released.stored import RELEASE, leaves
from tests.samples import write_vectors

NEW = {"quote": "secret", "quotes": [[1, "secret"]], "by_label": {"secret": 1}, "figure": 0.25}
TOKEN = "a" * 40


def released_reports():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((RELEASE / "home/database.sql").read_text())
        query = "SELECT kind, report FROM linspector_web_run WHERE status = 'done' AND lasting"
        return [(kind, json.loads(report)) for kind, report in database.execute(query)]


RELEASED = released_reports()
each_released = pytest.mark.parametrize(("kind", "report"), RELEASED, ids=[k for k, _ in RELEASED])


def with_new_fields(record):
    """In the result itself, and in each record of a list, however deep."""
    grown = dict(record)
    for name, value in record.items():
        if isinstance(value, list) and all(isinstance(each, dict) for each in value):
            grown[name] = list(map(with_new_fields, value))
        elif name in ("model", "training", "lookup", "corpus") and value:
            grown[name] = with_new_fields(value)
    return grown | NEW


@each_released
def test_a_new_text_field_is_private_and_a_new_number_is_not(kind, report):
    page = page_of(kind)
    grown = with_new_fields(page.migrate(report))
    shown = json.dumps(page.for_link_holder(grown))
    assert "secret" not in shown
    assert shown.count('"figure": 0.25') == json.dumps(grown).count('"figure": 0.25') > 1


def hidden_fields(kind, report):
    """The names of those that a link holder does not get as they are."""
    report = json.loads(json.dumps(report))
    shown = dict(leaves(page_of(kind).for_link_holder(report)))
    hidden = (path for path, value in leaves(report) if shown.get(path, "missing") != value)
    private = {"how_read", "unknown_examples", "examples", "label", "labels", "sentences"}
    private |= {"counts", "shuffled", "confirmed", "confirmed_shuffled"}  # their keys are labels
    return {next((part for part in path if part in private), path) for path in hidden}


@each_released
def test_only_the_owners_words_and_labels_are_hidden(kind, report):
    hidden = hidden_fields(kind, page_of(kind).migrate(report))
    assert not [each for each in hidden if isinstance(each, tuple)]
    if kind == "compare" or report.get("suite") == "bundled":
        assert not hidden


def test_each_field_of_todays_report_has_been_thought_about(tmp_path, task):
    """If this fails, declare the new field public in runs/probe/page.py, or name it here."""
    few = write_vectors(tmp_path / "few.vec", 500)
    report = probing.probe(few, "Toy", task_dirs=[task], analyses="mdl,control", checkpoints=[few])
    assert hidden_fields("probe", report.to_dict()) == {"how_read", "unknown_examples"}
    assert not hidden_fields("compare", probing.compare(report, report).to_dict())


@pytest.mark.django_db
@pytest.mark.parametrize("kind", ["probe", "compare"])
def test_an_old_report_is_given_as_its_export_is(client, kind):
    old = dict(RELEASED)[kind]
    fields = {"parameters": {}, "lasting": True, "status": "done", "owner": owner_from(TOKEN)}
    address = f"/api/v1/runs/{Run.objects.create(kind=kind, report=old, **fields).id}"
    for headers in ({"Authorization": f"Bearer {TOKEN}"}, {}):
        report = client.get(f"{address}/report", headers=headers).json()
        assert (old["format"], report["format"]) == (1, 2)
        assert report == client.get(f"{address}/exports/json", headers=headers).json()


def perform(kind, tmp_path, **parameters):
    """A job's report, and all else that it sends."""
    sent = []
    job = Job({}, {}, tmp_path, silent, lambda **message: sent.append(message))
    request = parse_request(request_types()[kind], parameters)
    return import_module(job_of(kind)).run(request, job).to_dict(), sent


def test_a_run_on_a_suite_hides_nothing_and_shows_its_scores_as_they_come(tmp_path):
    choice = {"language": "de", "suite": "bundled", "model": {"example": True}}
    report, sent = perform("probe", tmp_path, **choice, tasks=["case"])
    assert not hidden_fields("probe", report)
    (piece,) = (message["partial"] for message in sent if "partial" in message)
    assert piece["value"] == piece["accuracy"] == report["scores"][0]["value"]
    shown = page_of("probe").partial_for_link_holder([piece | {"quote": "secret"}])
    assert shown == [piece]

    report, _ = perform("units", tmp_path, **choice, task="case")
    assert report["sets"][0]["units"][0]["top"][0]["text"]
    assert not hidden_fields("units", report)


def test_the_example_textcnn_hides_only_how_its_corpus_was_read(tmp_path):
    report, _ = perform("textcnn", tmp_path, example=True, kernels=2, dimensions=4, epochs=1)
    assert hidden_fields("textcnn", report) == {"how_read"}
