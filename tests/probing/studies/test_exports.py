import shutil
import subprocess

import pytest

from probing.exports import FORMS
from probing.studies.gather import RunResult, gather
from tests.probing.studies.simulated import large_study, report_of, right

NASTY = r"=a_b & 50% $x$ \end{table} #1 中文 " + "W" * 60


def small_study():
    counts = {NASTY: 899, "best": 900, "worst": 400}
    reports = [report_of(name, "de", {"case": right(n)}, layers=2) for name, n in counts.items()]
    return gather([*reports, RunResult("broken", "de", ("case",), error="It broke.")])


def test_the_best_is_bold_and_ties_are_marked():
    rows = [line.split(" & ")[1:] for line in FORMS["latex"].write(small_study()).splitlines()]
    assert [row for row in rows if row][2:] == [
        [r"\textbf{80}", r"\textbf{90.0} \\"],
        [r"$^\dagger$80", r"$^\dagger$89.9 \\"],
        ["$-$17", r"40.0 \\"],
        ["--", r"-- \\"],
        ["", r"50.0 \\"],
    ]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_takes_a_study_with_no_score(form):
    assert FORMS[form].write(gather([RunResult("A", "de", ("case",), error="It broke.")]))


def test_the_figures():
    study = small_study()
    assert list(study.figures()) == ["ranking", "heatmap", "layers-case"]
    assert study.figures()["heatmap"].values == [[0.9, 0.899, 0.4, None]]
    assert study.draw("pdf", "layers-case").startswith(b"%PDF")


@pytest.mark.slow
@pytest.mark.parametrize(
    "sizes",
    [
        None,
        {"models": 3, "languages": 4, "tasks": 3},
        {"models": 20, "languages": 1, "tasks": 16},
        {"models": 20, "languages": 28, "tasks": 16},
    ],
    ids=str,
)
def test_the_table_fits_a_page(tmp_path, sizes):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex, bibtex and booktabs")
    study = large_study(**sizes, layers=1) if sizes else small_study()
    (tmp_path / "r.bib").write_text(study.to_bibtex())
    (tmp_path / "p.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        rf"{study.to_latex()}\vbox{{\hsize=900pt\raggedright\global\setbox1\vbox{{{study.to_methods()}}}}}"
        r"\bibliographystyle{plain}\bibliography{r}\end{document}"
    )
    done = subprocess.run(["pdflatex", "p"], cwd=tmp_path, input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-1500:]
    assert b"Overfull" not in done.stdout
    assert b"too large" not in done.stdout
    assert study.to_latex().count(r"\begin{table*}") == 1


def test_a_model_with_no_rival_is_not_the_best():
    alone = report_of("A", "de", {"case": right(900)})
    assert "textbf" not in gather([alone]).to_latex()
    study = gather([alone, RunResult("B", "de", ("case",), error="It broke.")])
    assert "textbf" not in study.to_latex()
    assert study.tables()[1].rows[0][3:] == ["0.900", "–"]


def test_equal_models_share_the_highest_mean():
    study = gather(report_of(name, "de", {"case": right(900)}) for name in "AB")
    assert study.summary()[0].startswith("A shares the highest mean: it removes 80%")
