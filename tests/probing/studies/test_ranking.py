import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from probing import InputError, Report, Study
from probing.studies.gather import RunResult, gather
from probing.studies.statistics.shares import share_removed
from tests.probing.studies.simulated import report_of, right

LANGUAGES = ("de", "fi", "tr")


@pytest.mark.parametrize(
    ("value", "baseline", "share"),
    [(0.9, 0.6, 0.75), (0.6, 0.9, -0.75), (1, 0.5, 1), (1, 0.99, 0.2), (1, 1, 0), (-0.25, 0, -0.2)],
)
def test_the_share_of_errors(value, baseline, share):
    assert share_removed(value, baseline) == pytest.approx(share)


def simulate(rng, skills, *, languages=LANGUAGES, tasks=4, rows=300, size=1, numbers=False):
    """A model knows a word or does not, in all of a language's tasks: the worst case."""
    groups = tuple(np.arange(rows) // size) if size > 1 else None
    reports = []
    for language in languages:
        hardness = rng.normal(size=rows)
        for model, skill in enumerate(skills):
            luck = rng.normal(size=rows // size).repeat(size)
            outcomes = {}
            for task in range(tasks):
                noise = luck + 0.1 * rng.normal(size=rows)
                predicted = np.column_stack([skill * hardness + noise, hardness])
                outcomes[f"t{task}"] = predicted if numbers else skill + noise > hardness
            reports.append(report_of(f"m{model}", language, outcomes, groups=groups))
    return gather(reports)


@pytest.mark.parametrize(
    ("models", "repeats", "design"),
    [
        (2, 600, {"tasks": 3}),
        (6, 200, {"languages": ["de"]}),
        (2, 400, {"languages": ["de"], "tasks": 2, "size": 10}),
        (2, 400, {"languages": ["de"], "tasks": 1, "size": 60}),
        pytest.param(2, 400, {"tasks": 1, "rows": 100, "numbers": True}, marks=pytest.mark.slow),
    ],
)
def test_equal_models_are_seldom_ranked_apart(models, repeats, design):
    rng = np.random.default_rng(0)
    studies = (simulate(rng, [1] * models, **design) for _ in range(repeats))
    assert np.mean([max(each.rank for each in study.ranking) > 1 for study in studies]) <= 0.06


def test_a_better_model_is_found_and_intervals_cover_the_truth():
    rng = np.random.default_rng(0)
    studies = [simulate(rng, [1, 1.25, 1], rows=1000, tasks=2) for _ in range(60)]
    assert (
        np.mean([(s.ranking[0].model, s.ranking[0].tied_with) == ("m1", ()) for s in studies]) > 0.9
    )
    truth = (stats.norm.cdf(1.25 / 2.01**0.5) - 0.5) / 0.5
    intervals = [each.interval for study in studies for each in study.ranking if each.model == "m1"]
    assert np.mean([low < truth < high for low, high in intervals]) >= 0.93
    assert max(high - low for low, high in intervals) < 0.08


def test_one_cell_is_a_paired_t_test_and_copies_of_it_add_no_certainty():
    a, b = np.random.default_rng(1).random((2, 2000)) < [[0.8], [0.77]]
    expected = stats.ttest_rel(a.astype(float), b.astype(float)).pvalue
    for tasks in ("a", "abcdef"):
        reports = [report_of(m, "de", dict.fromkeys(tasks, o)) for m, o in (("A", a), ("B", b))]
        assert gather(reports).contrasts[0].p_value == pytest.approx(expected, rel=0.03)


def test_languages_with_the_same_rows_count_once():
    def p_value(same):
        reports = [
            report_of(model, language, {"case": right(count)})
            for model, count in (("A", 803), ("B", 800))
            for language in LANGUAGES
        ]
        if same:
            reports = [replace(r, tasks=(replace(r.tasks[0], checksum="one"),)) for r in reports]
        return gather(reports).contrasts[0].p_value

    assert p_value(same=False) < 0.05 < p_value(same=True)


def test_the_baseline_is_one_that_counts_for_every_model():
    def reports(*spelling):
        figures = {"spelling": 0.8, "word_lookup": 0.6, "random_vectors": 0.7, "vocabulary": 0.75}
        return [
            report_of(f"m{number}", "de", {"case": right(900)}, spells=spells, **figures)
            for number, spells in enumerate(spelling)
        ]

    both, one = gather(reports(True, True)), gather(reports(True, False))
    assert (both.benchmarks[0].baseline, both.ranking[0].mean) == ("spelling", pytest.approx(0.5))
    assert (one.benchmarks[0].baseline, one.ranking[0].mean) == ("word-lookup", pytest.approx(0.75))


@pytest.fixture(scope="module")
def uneven():
    return gather(
        [
            report_of("A", "de", {"case": right(900), "pos": right(700)}, layers=3),
            report_of("A", "fi", {"case": right(600)}, layers=5),
            report_of("A", "en", {"case": right(1000)}, layers=3),
            report_of("B", "de", {"case": right(899), "pos": right(600)}),
            report_of("B", "fi", {"case": right(650)}),
            RunResult("B", "en", ("case",), error="It broke."),
            RunResult("C", "de", ("case", "pos")),
        ]
    )


def test_the_ranking_is_over_shared_cells_and_the_summary_says_so(uneven):
    assert [(each.model, each.rank) for each in uneven.ranking] == [("A", 1), ("B", 2)]
    assert uneven.ranking[0].mean == pytest.approx((0.8 + 0.4 + 0.2) / 3)
    assert [uneven.cell("B", "de", task).tied for task in ("case", "pos")] == [True, False]
    summary = " ".join(uneven.summary())
    for part in (
        "removes 47% of the errors",
        "puts it ahead of B.",
        "A is beaten in Finnish (by B)",
        "3 cells a model, from 2 tasks in 2 languages, and leaves out 1",
        "Failed: B in English",
        "Not finished: 1 of 7 runs",
    ):
        assert part in summary


def test_views(uneven):
    grid = uneven.heatmap("case")
    assert [(each.code, each.family) for each in grid.languages] == [
        *(("en", "Indo-European"), ("de", "Indo-European"), ("fi", "Uralic"))
    ]
    values = [[cell and cell.value for cell in row] for row in grid.cells]
    assert values == [[1, 0.9, 0.6], [None, 0.899, 0.65], [None] * 3]
    deep, flat = uneven.profiles("case")
    assert (deep.depths, deep.languages) == ([0, 0.25, 0.5, 0.75, 1], ["de", "fi"])
    assert deep.values[::2] == pytest.approx([(0.3 + 0.12) / 2, (0.6 + 0.36) / 2, 0.75])
    assert flat.values == pytest.approx([(0.899 + 0.65) / 2])


def test_models_that_share_no_language_are_not_compared_in_silence(uneven):
    reports = [
        report_of(*each, {"case": right(900)}, layers=3) for each in (("A", "de"), ("B", "fi"))
    ]
    apart = gather(reports)
    assert not apart.ranking
    assert "there is no ranking" in apart.summary()[0]
    assert "they share none" in apart.figures()["layers-case"].panels[0][0]
    assert uneven.figures()["layers-case"].panels[0][0] == "case"


def test_a_study_comes_back_from_its_json_which_has_no_outcomes(uneven):
    assert Study.from_dict(json.loads(uneven.to_json())) == uneven
    assert "outcomes" not in uneven.to_json()
    with pytest.raises(InputError, match="not the result of a study"):
        Study.from_dict(report_of("A", "de", {"case": right(1)}).to_dict())


def test_models_that_share_nothing_are_not_ranked():
    study = gather([report_of(m, code, {"case": right(900)}) for m, code in ("Ax", "By")])
    assert not study.ranking
    assert "there is no ranking" in study.to_markdown()
    assert gather([RunResult("A", "de", ("case",))]).summary()[0] == "There is no score yet."


def test_results_that_cannot_be_ranked_together_are_refused():
    one = report_of("A", "de", {"case": right(900)})
    with pytest.raises(InputError, match="Two results of a model called A have case in German"):
        gather([one, one])
    with pytest.raises(InputError, match="A and B were tested on different data in German"):
        gather([one, report_of("B", "de", {"case": right(9, 10)})])


def test_the_best_of_models_below_the_baseline_is_not_praised():
    counts = {"A": 495, "B": 300}
    summary = gather(report_of(m, "de", {"case": right(n)}) for m, n in counts.items()).summary()
    assert summary[0].startswith("A has the highest mean, but is below the strongest common")
    assert summary[2:4] == [
        "Not clearly better than the baseline on average: A.",
        "Worse than the baseline on average: B.",
    ]


def test_a_file_of_another_kind_or_format_is_called_what_it_is(uneven):
    with pytest.raises(InputError, match="not the report of a probe, but the result of a study"):
        Report.from_dict(uneven.to_dict())
    with pytest.raises(InputError, match="from a newer Linspector"):
        Study.from_dict({"format": 3, "cells": "of another shape"})
    with pytest.raises(InputError, match=r"damaged report \(models"):
        Study.from_dict(uneven.to_dict() | {"models": 1})
