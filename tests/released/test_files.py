"""Reports, comparisons and TextCNNs that the release saved open whole."""

import csv
import io
import json

import pytest

import probing
from tests.released.stored import FORMS, INPUTS, RELEASE, assert_holds, stored

REPORTS = ["format-1.json", *sorted(f"reports/{p.name}" for p in (RELEASE / "reports").iterdir())]
TEXTCNN = RELEASE / "textcnn.safetensors"
RUNS = stored("runs.json") | {"textcnn": {"model": TEXTCNN, "task_dirs": ["colour.tsv"]}}


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_keeps_every_field_through_loading_and_saving(name, tmp_path):
    old, report = stored(name), probing.Report.load(RELEASE / name)
    assert_holds(json.loads(report.to_json(details=True)), old)
    report.save(tmp_path / "again.json")
    again = probing.Report.load(tmp_path / "again.json")
    assert again.to_json() == report.to_json()
    assert list(report.details) == list(old["details"])
    for score in old["scores"]:
        loaded = report.score(score["task"], score["layer"], score["checkpoint"])
        numbers = {name: each for name, each in score.items() if isinstance(each, float)}
        assert {name: getattr(loaded, name) for name in numbers} == numbers
        assert list(loaded.interval) == score["interval"]


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_is_exported_with_its_numbers(name):
    old, report = stored(name), probing.Report.load(RELEASE / name)
    accuracies = [score["accuracy"] for score in old["scores"]]
    rows = csv.DictReader(io.StringIO(report.to_csv()))
    assert [float(row["accuracy"]) for row in rows] == accuracies
    assert report.to_frame()["accuracy"].tolist() == accuracies
    for task in old["tasks"]:
        shown = f"{report.score(task['id']).accuracy:.3f}"
        assert shown in report.to_latex()
        assert shown in report.to_markdown()
    assert report.summary() and report.to_methods() and report.to_bibtex()
    assert report.command == old["command"]


@pytest.mark.parametrize("name", RUNS)
def test_a_report_equals_a_new_run_of_the_same_inputs(name, monkeypatch):
    monkeypatch.chdir(INPUTS)
    old, path = stored(f"reports/{name}.json"), RELEASE / f"reports/{name}.json"
    options = dict(RUNS[name])
    new = probing.probe(options.pop("model"), language="de", **options)
    for layer, checkpoint in {(score["layer"], score["checkpoint"]) for score in old["scores"]}:
        comparison = probing.compare(path, new, layers=[layer], checkpoints=[checkpoint])
        differences = [(each.difference, each.p_value) for each in comparison.differences]
        assert differences == [(0, 1)] * len(old["tasks"])
    measured = ("task", "layer", "accuracy", "interval", "loss", "coverage", "outcomes")
    scores = [{field: score[field] for field in measured} for score in old["scores"]]
    assert_holds(json.loads(new.to_json()), {"scores": scores}, tolerance=1e-3)


def test_the_command_repeats_a_comparison_in_every_form(linspector, tmp_path):
    outputs = [word for form in FORMS for word in (f"--{form}", tmp_path / form)]
    sides = (RELEASE / "reports/static.json", "--checkpoints", "epoch1.vec,final")
    done = linspector("compare", *sides, *outputs)
    assert done.returncode == 0, done.stderr
    old = stored("comparison.json")
    assert all(each["difference"] > 0 for each in old["differences"])
    assert_holds(json.loads((tmp_path / "json").read_text()), old, tolerance=1e-9)
    assert all((tmp_path / form).stat().st_size for form in FORMS)


def test_a_textcnn_has_the_same_vectors():
    old = stored("textcnn.json")["vectors"]
    vectors = probing.embed(TEXTCNN, ["zqword0", "zqword1", "zqword2"])
    assert_holds({layer: each.tolist() for layer, each in vectors.items()}, old, tolerance=1e-5)


def test_a_textcnn_has_the_same_units_and_predictions(tmp_path):
    old = stored("textcnn.json")
    # With the old predictions as test labels, the accuracy before pruning is their agreement.
    rows = [f"{label} {sentence}\n" for sentence, label in old["predictions"].items()]
    (tmp_path / "predicted.txt").write_text("".join(rows))
    assert len(set(old["predictions"].values())) > 1
    tested = probing.explain_units(TEXTCNN, INPUTS / "corpus.txt", test=tmp_path / "predicted.txt")
    pruning = json.loads(tested.to_json())["pruning"]
    assert (pruning["on_test"], pruning["removed"][0], pruning["redundant"][0]) == (True, 0, 1)

    explained = json.loads(probing.explain_units(TEXTCNN, INPUTS / "corpus.txt").to_json())
    parts = ("labels", "sets", "layers", "pruning")
    assert_holds(explained, {part: old["units"][part] for part in parts}, tolerance=1e-4)
