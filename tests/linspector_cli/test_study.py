import json

import pytest
from typer.testing import CliRunner

from linspector_cli import make_app
from probing import InputError
from tests.probing.studies.languages import write_languages

OWN = ("--task-dir", "tasks/{language}")


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(write_languages(tmp_path))
    app = make_app(["study", "compare"])
    return lambda *words: CliRunner().invoke(app, ["study", *words], catch_exceptions=False)


@pytest.mark.parametrize(
    "words",
    [
        "--model all.vec B=de.good.vec --language de fi --tasks case pos",
        "--model all.vec,B=de.good.vec --language de,fi --tasks case,pos",
        "--model=all.vec --model B=de.good.vec -l de -l Finnish --tasks=case pos",
        "-l de, fi study.toml",
        "study.toml --language de fi",
    ],
)
def test_ways_to_give_several_values(study, tmp_path, words):
    (tmp_path / "study.toml").write_text(
        'models = ["all.vec", "B=de.good.vec"]\nlanguages = "all"\ntasks = ["case", "pos"]'
    )
    assert study(*words.split(), "--dry-run").stdout == (
        "8 cells: 2 models (all.vec and B), 2 languages (German and Finnish) and 2 tasks "
        "(case and pos).\n"
    )


def test_a_study_with_a_failed_run(study, tmp_path):
    models = "family={language}.good.vec", "all.vec", "de.poor.vec"
    done = study("--model", *models, "-l", "de", "fi", *OWN, "--transfer", "--out", "out")

    assert done.exit_code == 1
    assert done.stderr.index("9 cells: 3 models") < done.stderr.index("family in de")
    assert "Failed: de.poor.vec in fi: de.poor.vec knows none" in done.stderr
    assert done.stdout.startswith("family has the highest mean")
    content = json.loads((tmp_path / "out/study.json").read_text())
    assert {*content["cells"][0]} > {"model", "language", "task", "layer", "metric", "interval"}
    assert {*content["ranking"][0]} > {"model", "mean", "interval"}
    assert {*content["transfer"][0]} > {"train_language", "test_language", "value", "majority"}
    written = {path.name for path in (tmp_path / "out").rglob("*")}
    assert written > {"scores.csv", "table.tex", "methods.tex", "references.bib", "ranking.pdf"}
    assert "de.poor.vec knows none" in (tmp_path / "out/result.html").read_text()

    reports = ["out/reports/family/de.json", "out/reports/family/fi.json"]
    refusal = CliRunner().invoke(make_app(["study", "compare"]), ["compare", *reports]).exception
    assert "`linspector study`" in str(refusal)


def test_bad_input_leaves_no_folder(study, tmp_path):
    with pytest.raises(InputError, match=r"gone\.vec"):
        study("--model", "all.vec", "gone.vec", "-l", "de", "--out", "out")
    assert not (tmp_path / "out").exists()


def test_json_goes_to_stdout_alone(study, capfd):
    done = study("--model", "all.vec", "-l", "tr", *OWN, "--json", "-")
    assert (done.exit_code, done.stdout) == (0, "")
    assert len(json.loads(capfd.readouterr().out)["cells"]) == 1
