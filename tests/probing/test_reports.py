"""Comparing, loading and exporting."""

import csv
import io
import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from scipy.stats import binomtest

import probing
from linspector_web.pages.standalone import standalone_page
from probing import InputError, Report
from probing.arrays import unpack_flags
from tests.probing.made_up import blobs, table_of, write_task, write_vectors

NASTY = '=[1]*<b>x</b> | a_b & 50% #$ \\input{x} ~^ "Şü" ß -- слово 词 😀\n`'


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder, (vectors, labels) = tmp_path_factory.mktemp("tasks"), blobs()
    write_task(folder / "a", labels), write_task(folder / "b", labels > 0)
    weak = dict(list(table_of(vectors[:, :1]).items())[:-30])
    return [probing.probe(model, "de", task_dirs=[folder]) for model in (weak, table_of(vectors))]


@pytest.fixture
def nasty(reports):
    report = reports[0]
    tasks = tuple(replace(task, name=NASTY[place + 1 :]) for place, task in enumerate(report.tasks))
    return replace(report, model=replace(report.model, name=NASTY), tasks=tasks)


def test_differences(reports):
    comparison = probing.compare(*reports, names=["weak", "strong"])
    first = comparison.differences[0]
    a, b = (unpack_flags(report.score("a").outcomes, 100) for report in reports)
    assert first.difference == pytest.approx(b.mean() - a.mean())
    expected = binomtest(int((a & ~b).sum()), int((a != b).sum())).pvalue
    assert first.uncorrected_p_value == pytest.approx(expected)
    least = min(comparison.differences, key=lambda each: each.uncorrected_p_value)
    assert least.p_value == 2 * least.uncorrected_p_value
    known = comparison.covered_differences[0]
    assert (known.rows, known.accuracy_a) == (70, reports[0].score("a").covered_accuracy)
    assert comparison.summary()[0].startswith("Against weak, strong is better on a")


def test_a_run_does_not_differ_from_itself(reports):
    for each in probing.compare(reports[0], reports[0]).differences:
        assert (each.difference, each.p_value) == (0, 1)
        assert each.interval[0] == -each.interval[1]


def test_different_data_is_refused_and_mixed_precision_noted(reports):
    other = replace(reports[1], tasks=tuple(replace(t, checksum="") for t in reports[1].tasks))
    with pytest.raises(InputError, match="the rows of a differ"):
        probing.compare(reports[0], other)
    with pytest.raises(InputError, match="one on German, the other on Dutch"):
        probing.compare(reports[0], replace(other, language="nl", language_name="Dutch"))
    with pytest.raises(InputError, match="has no layer 'x'"):
        probing.compare(reports[0], layers=["vectors", "x"])
    (notice,) = probing.compare(reports[0], replace(reports[1], precision="bfloat16")).notices
    assert "bfloat16 and float32" in notice.text
    (notice,) = probing.compare(reports[0], replace(reports[1], version="0.0.1")).notices
    assert "differ in version" in notice.text


def test_a_saved_report_is_the_same_and_holds_no_details(reports, tmp_path):
    reports[1].save(path := tmp_path / "r.json")
    assert Report.load(path) == reports[1]
    assert "w499" not in path.read_text()
    assert (
        Report.from_dict(json.loads(reports[1].to_json(details=True))).details == reports[1].details
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 2', '"format": 3', "newer Linspector"),
        ('"scores"', '"sets"', "not the report of a probe"),
        ('"scores"', "", "not JSON"),
        ('"loss": ', '"loss": NaN, "x": ', "damaged.*loss"),
        ('"outcomes": "', '"outcomes": "AAAA', "damaged.*100 test rows"),
        ('"task": "a"', '"task": "z"', "damaged.*'z'"),
    ],
)
def test_foreign_files_are_refused(reports, tmp_path, old, new, message):
    (path := tmp_path / "r.json").write_text(reports[0].to_json().replace(old, new))
    with pytest.raises(InputError, match=f"^r.json .*{message}"):
        Report.load(path)


def test_checkpoints_differ_as_their_own_runs_do(tmp_path):
    vectors, labels = blobs()
    options = {"language": "de", "task_dirs": [write_task(tmp_path / "t", labels)]}
    early = write_vectors(tmp_path / "epoch1.vec", table_of(vectors[::-1]))
    late = write_vectors(tmp_path / "model.vec", table_of(vectors))
    report = probing.probe(late, checkpoints=[early], **options)
    a, b = (probing.probe(each, **options).score("t").accuracy for each in (early, late))
    (found,) = probing.compare(report, checkpoints=["epoch1.vec", "final"]).differences
    assert (found.accuracy_a, found.accuracy_b) == (a, b)
    assert found.difference == pytest.approx(b - a)
    assert found.difference > 0.2
    assert found.p_value < 0.01


def test_names_stay_text(nasty):
    assert next(csv.DictReader(io.StringIO(nasty.to_csv())))["model"] == f"'{NASTY}"
    rendered = MarkdownIt().enable("table").render(nasty.to_markdown())
    assert rendered.count("<td") == sum(2 * len(each.header) for each in nasty.tables())
    for html in (rendered, nasty._repr_html_(), standalone_page(nasty)):
        assert "&lt;b&gt;x" in html
        assert "<b>x" not in html
    assert nasty.to_frame()["accuracy"].tolist() == [score.accuracy for score in nasty.scores]


@pytest.mark.slow
def test_the_latex_compiles(nasty, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex, bibtex and booktabs")
    results = [
        replace(nasty, analyses=("mdl", "control", "erasure")),
        probing.compare(nasty, nasty),
    ]
    body = "\n".join(each.to_methods() + each.to_latex() for each in results)
    (tmp_path / "r.bib").write_text(
        (Path(probing.__file__).parent / "exports/references.bib").read_text()
    )
    (tmp_path / "p.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}"
        r"\bibliographystyle{plain}\bibliography{r}\end{document}"
    )
    for command in ("pdflatex", "bibtex", "pdflatex"):
        done = subprocess.run([command, "p"], cwd=tmp_path, input=b"", capture_output=True)
        assert done.returncode == 0, done.stdout[-1500:]
    cited = {line for each in results for line in each.to_bibtex().splitlines() if line[:1] == "@"}
    assert (tmp_path / "p.bbl").read_text().count(r"\bibitem") == len(cited) == 8
