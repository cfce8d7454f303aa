import csv
import json

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import probing
from probing.probes.trainer import Trainer
from tests.probing.made_up import SIZES, table_of, write_task, write_vectors
from tests.probing.studies.languages import LABELS, language

MODELS = {"good": "{language}.good.vec", "poor": "{language}.poor.vec"}
OWN = {"task_dirs": "tasks/{language}"}
TRAIN, TEST = slice(SIZES[0]), slice(-SIZES[2], None)


def test_each_cell_equals_a_run_of_its_own(folder):
    study = probing.study(MODELS, "all", out="out", **OWN)

    assert [(each.model, each.rank) for each in study.ranking] == [("good", 1), ("poor", 2)]
    assert len(study.cells) == 8
    for cell in study.cells:
        model, tasks = f"{cell.language}.{cell.model}.vec", f"tasks/{cell.language}"
        alone = probing.probe(model, cell.language, task_dirs=tasks, tasks=cell.task, cache=False)
        score = alone.score(cell.task)
        assert (cell.value, cell.interval, cell.layer) == (score.value, score.interval, score.layer)
        saved = probing.Report.load(f"out/reports/{cell.model}/{cell.language}.json")
        assert saved.score(cell.task) == score
    assert probing.Study.load("out/study.json") == study
    rows = csv.DictReader((folder / "out/scores.csv").read_text().splitlines())
    assert [float(row["value"]) for row in rows] == [cell.value for cell in study.cells]


def test_only_what_is_missing_or_changed_is_done(folder, monkeypatch, store):
    def fits_of(*arguments, **options):
        fitted.clear()
        return probing.study(*arguments, tasks="case", **OWN, **options), len(fitted)

    fitted, fit = [], Trainer.fit_all
    monkeypatch.setattr(Trainer, "fit_all", lambda *given: fitted.append(1) or fit(*given))
    good = {"good": MODELS["good"]}
    first, _ = fits_of(good, "de,fi")
    assert fits_of(good, "de,fi") == (first, 0)
    assert fits_of(MODELS, "de,fi")[1] == 2
    assert fits_of(good, "de,fi", protocol="paper")[1] == 2
    (folder / "de.good.vec").write_bytes((folder / "de.poor.vec").read_bytes())
    changed, _ = fits_of(MODELS, "de,fi")
    assert changed.cell("good", "de", "case").value == changed.cell("poor", "de", "case").value
    assert changed.cell("good", "fi", "case").value == first.cell("good", "fi", "case").value


def test_a_failed_run_stops_nothing_else(folder):
    def breaks(word):
        if word.startswith("fi"):
            raise RuntimeError("no Finnish")
        return [len(word), ord(word[-1])]

    study = probing.study(MODELS | {"odd": breaks, "de": "de.good.vec"}, "fi,de", **OWN)

    assert [(run.model, run.language) for run in study.failed] == [("odd", "fi"), ("de", "fi")]
    assert "no Finnish" in study.failed[0].error
    assert len(study.ranking) == 4
    assert [(each.language, each.shared) for each in study.benchmarks][-1] == ("fi", False)
    assert sum(row["status"] == "failed" for row in study.records()) == 2


def test_transfer_agrees_with_scikit_learn(folder, store):
    study = probing.study("all.vec", "all", tasks="case", transfer=True, **OWN)

    # Finnish and Turkish share only one label.
    assert len(study.transfer) == 7
    assert "no transfer score in 2 cases" in " ".join(study.summary())
    assert "aligned" not in study.to_markdown()
    for entry in study.transfer:
        vectors, labels = language(entry.train_language)
        report = probing.probe("all.vec", "de", task_dirs=f"tasks/{entry.train_language}")
        strength = 1 / (report.score("case").l2 * SIZES[0])
        oracle = make_pipeline(StandardScaler(), LogisticRegression(C=strength, tol=1e-8))
        logits = oracle.fit(vectors[TRAIN], labels[TRAIN]).predict_log_proba
        vectors, labels = language(entry.test_language)
        shared = np.isin(oracle.classes_, LABELS[entry.test_language])
        classes = oracle.classes_[shared]
        rows = np.isin(labels[TEST], classes)
        answers, gold = classes[logits(vectors[TEST])[:, shared].argmax(axis=1)], labels[TEST]
        assert entry.value == pytest.approx((answers == gold)[rows].mean(), abs=1.1 / rows.sum())
        commonest = max(classes, key=list(labels[TRAIN]).count)
        assert entry.majority == pytest.approx((gold[rows] == commonest).mean())
        assert (entry.rows, entry.classes) == (rows.sum(), len(classes))
    for cache in (True, False):
        again = probing.study("all.vec", "all", tasks="case", transfer=True, cache=cache, **OWN)
        assert again == study


def test_transfer_of_numbers(folder):
    for code in ("de", "fi"):
        write_task(folder / code / "size", language(code)[0][:, :3].sum(axis=1), code + "{}")
    study = probing.study("all.vec", "de,fi", task_dirs="{language}", transfer=True)
    probe = probing.probe("all.vec", "de", task_dirs="de").probe("size")
    vectors = language("fi")[0][TEST]
    expected = spearmanr(probe.predict(vectors), vectors[:, :3].sum(axis=1)).statistic
    assert study.transfer_matrix("all.vec", "size").cells[0][1].value == pytest.approx(expected)


def test_separate_vectors_are_not_taken_for_aligned(folder):
    write_vectors(folder / "tr.good.vec", table_of(language("tr", width=9)[0], "tr{}"))
    study = probing.study(MODELS, "de,tr", tasks="case", transfer=True, **OWN)
    across = [each for each in study.transfer if each.train_language != each.test_language]
    assert [(each.model, each.same_model) for each in across] == [("poor", False)] * 2
    assert "in good and poor. Such spaces are not aligned" in " ".join(study.summary())


def test_the_folder_holds_nothing_of_a_study_that_was_replaced(folder):
    probing.study(MODELS, "de", out="out", **OWN)
    (mine := folder / "out/figures/mine.pdf").write_text("my own")
    (folder / "out/table.tex").write_text("cut short")
    (folder / "de.poor.vec").write_bytes((folder / "fi.poor.vec").read_bytes())

    study = probing.study(MODELS, "de", tasks="case", out="out", **OWN)

    figures = {path.stem for path in mine.parent.iterdir()}
    assert figures == {"mine", "ranking", "heatmap"}
    assert (folder / "out/table.tex").read_text() == study.to_latex()
    assert [path.parent.name for path in folder.glob("out/reports/*/de.json")] == ["good"]
    assert json.loads((folder / "out/study.json").read_text())["runs"][1]["status"] == "failed"


def test_names_that_are_no_file_names(folder):
    names = ["../up", "A", "a", "i/" * 200]
    probing.study(dict.fromkeys(names, "all.vec"), "tr", out="out", **OWN)
    assert len({path.parent.name.lower() for path in folder.glob("out/reports/*/tr.json")}) == 4


@pytest.mark.parametrize(("name", "task"), [("{language}.tsv", "task"), ("k_{language}.tsv", "k")])
def test_files_named_by_their_language_are_one_task(folder, name, task):
    for code in ("de", "tr"):
        rows = (f"{code}{row}\t{label}\n" for row, label in enumerate(language(code)[1]))
        (folder / name.format(language=code)).write_text("".join(rows))
    study = probing.study("all.vec", "all", task_dirs=name, tasks=task, transfer=True)
    assert ([cell.task for cell in study.cells], study.skipped) == ([task, task], ())
    assert all(cell for row in study.transfer_matrix("all.vec", task).cells for cell in row)
    assert len(study.transfer) == 4


def test_the_reports_of_a_dropped_model_or_language_go(folder):
    probing.study(MODELS, "de,fi", tasks="case", out="out", **OWN)
    (folder / "out/reports/good/mine.json").write_text("{}")
    probing.study({"good": MODELS["good"]}, "de", tasks="case", out="out", **OWN)
    left = sorted(path.name for path in (folder / "out/reports").rglob("*"))
    assert left == ["de.json", "good", "mine.json"]


@pytest.mark.parametrize("name", ["references.bib", "table.tex", "figures/heatmap-case.pdf"])
def test_a_papers_own_files_are_not_overwritten(folder, name):
    (mine := folder / "paper" / name).parent.mkdir(parents=True)
    mine.write_text("my own")
    with pytest.raises(probing.InputError, match=f"would overwrite its {mine.name}"):
        probing.study(MODELS, "de", out="paper", **OWN)
    assert mine.read_text() == "my own"


def test_results_are_not_written_among_the_tasks(folder):
    with pytest.raises(probing.InputError, match="would be read as tasks of tasks/fi"):
        probing.study(MODELS, "de,fi", out="tasks/fi/out", **OWN)


def test_every_export_of_a_transfer_says_that_the_spaces_are_separate(folder):
    study = probing.study({"good": MODELS["good"]}, "de,fi", transfer=True, **OWN)
    # Only German has tense, so there is nothing to transfer.
    assert [name for name in study.figures() if "transfer" in name] == ["transfer-case-good"]
    assert "its own vectors" in study.figures()["transfer-case-good"].scale
    assert ["not be aligned" in each.caption for each in study.tables()[2:]] == [True]
    assert "for each language: de.good.vec and fi.good.vec" in study.methods()
    assert "did not align the languages' spaces in good" in study.methods()


@pytest.mark.parametrize(("tasks", "times"), [("tasks/de", 1), ("tasks/{language}", 0)])
def test_one_task_under_two_languages_is_pointed_out(folder, tasks, times):
    study = probing.study("all.vec", "de,fi", task_dirs=tasks)
    assert [each.kind for each in study.notices].count("same-rows") == times


@pytest.mark.parametrize("text", ['models = {a = ""}', 'models = "all.vec"\ntask_dirs = ""'])
def test_an_empty_path_in_a_file_is_not_its_folder(folder, text):
    (folder / "study.toml").write_text(text)
    with pytest.raises(probing.InputError, match="has an empty path"):
        probing.study("study.toml", "de")
