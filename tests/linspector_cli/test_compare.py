import json
from pathlib import Path

HISTORIC = Path(__file__).parent.parent / "released/920cc46/format-1.json"


def test_every_form_is_written(linspector, tmp_path):
    forms = ("json", "csv", "latex", "markdown", "html", "methods", "bibtex")
    options = [word for form in forms for word in (f"--{form}", tmp_path / form)]
    done = linspector("compare", HISTORIC, HISTORIC, "--names", "old,new", *options)
    assert "Against old, new shows no significant difference." in done.stdout
    assert all((tmp_path / form).stat().st_size for form in forms)
    first = json.loads((tmp_path / "json").read_text())["differences"][0]
    assert (first["task"], first["a"], first["b"], first["p_value"]) == ("case", "old", "new", 1)


def test_refusals(linspector, tmp_path):
    for arguments, message in (
        ([], "Give two results"),
        ([tmp_path / "gone.json"], "Could not read gone.json"),
        ([HISTORIC, "--csv", "-", "--json", "-"], "Two outputs"),
    ):
        done = linspector("compare", HISTORIC, *arguments)
        assert done.returncode == 2
        assert message in done.stderr
