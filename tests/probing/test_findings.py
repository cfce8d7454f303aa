"""What a report says of its analyses and tasks, and how its tables fit a paper."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

import probing
from linspector_cli.report_table import print_report
from probing.exports.table import number, signed
from probing.results.questions import class_notes
from probing.schema import Erasure
from probing_data import load_tasks
from probing_data.example import EXAMPLE_VECTORS
from tests.probing.crowded import LABELS, TASKS, crowded_report


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return crowded_report(tmp_path_factory.mktemp("crowded"))


def finding(report, analysis):
    return next(each for each in report.findings() if each.analysis == analysis)


def test_each_analysis_is_explained_in_the_summary_the_terminal_and_markdown(report, capsys):
    print_report(report)
    terminal, markdown = capsys.readouterr().out, report.to_markdown().replace("\\", "")
    assert tuple(each.analysis for each in report.findings()) == report.analyses
    for each in report.findings():
        assert each.gist in report.summary()
        for sentence in (each.asks, each.good, *each.shows):
            assert sentence in terminal
            assert sentence in markdown
    assert not replace(report, analyses=()).findings()


@pytest.mark.parametrize(
    ("analysis", "figure", "claims"),
    [
        ("random-weights", "random_weights", ("clearly ahead", "not clearly", "clearly behind")),
        ("control", "control_value", ("clearly better", "not clear that", "clearly worse")),
        ("pair-features", "pair_value", ("clearly hurt", "no clear difference", "clearly help")),
    ],
)
def test_a_difference_is_called_clear_only_outside_the_noise(report, analysis, figure, claims):
    def said(other):
        scores = (replace(each, value=0.7, interval=(0.63, 0.76)) for each in report.scores)
        changed = tuple(each.with_figures(**{figure: other}) for each in scores)
        (sentence,) = finding(replace(report, scores=changed), analysis).shows
        return [claim for claim in claims if claim in sentence]

    above, level, below = ([claim] for claim in claims)
    assert list(map(said, (0.5, 0.65, 0.712, 0.9))) == [above, level, level, below]


def test_erasure_names_the_tasks_that_overlap_and_no_others(report):
    first, second = TASKS
    assert f"erasing {first} clearly lowers {second}" in finding(report, "erasure").gist
    after = {task: score.value - 0.01 for task, score in report.select().items()}
    apart = tuple(Erasure(a, b, 0.5 if a == b else after[b]) for a in TASKS for b in TASKS)
    assert "no task shows a clear change" in finding(replace(report, erasure=apart), "erasure").gist


def test_vectors_that_do_not_help_are_not_said_to_compress(report):
    useless = [replace(s, mdl=replace(s.mdl, entropy_compression=1.0004)) for s in report.scores]
    assert "no shorter" in finding(replace(report, scores=tuple(useless)), "mdl").gist
    assert "no shorter" not in finding(report, "mdl").gist


def test_what_rounds_to_zero_has_no_sign():
    assert [number(-0.0004), signed(-0.0004), signed(0.0004)] == ["0.000"] * 3
    assert [number(-0.0006), signed(-0.0006)] == ["-0.001", "−0.001"]


def test_only_a_suites_task_has_its_words_in_the_report(report):
    assert LABELS[0] not in report.to_json()
    assert report.details[TASKS[0]].example[1] in LABELS
    (task,) = probing.probe(EXAMPLE_VECTORS, "de", suite="bundled", tasks="case").tasks
    assert sorted(task.labels) == ["Dative", "Genitive", "Nominative"]
    _, (rows,) = load_tasks("de", suite="bundled", tasks=["case"])
    assert task.example in zip(rows.train.columns[0], rows.train.labels, strict=True)


def test_the_notes_on_published_classes_agree_with_their_rows(shared):
    _, (task,) = load_tasks("de", suite="published", tasks=["word-length"])
    (note,) = class_notes(task.id, task.suite, [])
    for label in "2345":
        rows = zip(*task.train.columns, task.train.labels, strict=True)
        lengths = {len(word) for word, given in rows if given == label}
        assert f"{label} is {min(lengths)} to {max(lengths)}" in note
    assert "lack this feature" in class_notes("case", "published", ["Dative", "None"])[0]
    assert not class_notes("case", "own", ["Dative", "None"])


def test_a_renamed_report_keeps_its_models_name_in_the_methods(report):
    renamed = replace(report, name="Run B")
    assert f"We probed Run B ({report.model.name}" in renamed.to_methods().replace("\\", "")
    assert probing.compare(report, renamed).names[1] == "Run B"


@pytest.mark.parametrize("size", ["10pt", "11pt"])
def test_the_latex_fits_the_text_and_holds_the_analyses(report, tmp_path, size):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex and booktabs")
    names = ("WMWMWMWMWMWMWMWMWMWMWMWMWMWMWMWMWMWMWM", "Одушевлённость существительных")
    tasks = tuple(replace(t, name=name) for t, name in zip(report.tasks, names, strict=True))
    results = [report, replace(report, tasks=tasks), probing.compare(report, layers=report.layers)]
    body = "\\clearpage\n".join(each.to_latex() for each in results)
    (tmp_path / "p.tex").write_text(
        rf"\documentclass[{size}]{{article}}\usepackage{{booktabs}}"
        rf"\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "p"], cwd=tmp_path, input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-1500:]
    assert not re.findall(r"Overfull.*", done.stdout.decode(errors="replace"))
    score = report.score(TASKS[0])
    analysed = (score.selectivity, score.pair_value, score.mdl.kbits, report.erasure[0].accuracy)
    assert all(number(value) in report.to_latex() for value in analysed)
