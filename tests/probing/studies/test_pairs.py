from dataclasses import replace

import numpy as np
import pytest

import probing
from probing import InputError, StudySpec
from probing.studies.gather import gather
from probing.studies.plan import plan_study
from probing_data.minimal_pairs.blimp import blimp_tasks
from tests.probing.sources.neural import tiny
from tests.probing.studies.simulated import report_of, right

LONG = " ".join(["Hund"] * 40)


@pytest.fixture
def models(folder):
    for code, texts in (("de", tiny.TEXT), ("fi", [text[4:] for text in tiny.TEXT])):
        pairs = [(text, " ".join(text.split()[::-1])) for text in texts] + [(LONG, f"die {LONG}")]
        rows = "".join(f"{good}\t{bad}\n" for good, bad in pairs)
        (folder / f"order_{code}.tsv").write_text(f"sentence_good\tsentence_bad\n{rows}")
    tiny.save(folder / "long", "gpt2")
    tiny.save(folder / "short", "gpt2", seed=1, n_positions=32)
    return ["long", "short"]


def test_each_cell_equals_a_run_and_models_meet_on_the_pairs_that_all_scored(models):
    study = probing.study(models, "all", pairs="order_{language}.tsv")

    assert [(cell.task, cell.coverage) for cell in study.cells] == [
        *[("order", 1), ("order", 1), ("order", 0.8), ("order", 0.8)]
    ]
    for cell in study.cells:
        alone = probing.score_pairs(cell.model, f"order_{cell.language}.tsv")
        assert (cell.value, cell.interval) == (alone.scores[0].value, alone.scores[0].interval)
        accuracy = sum(row["right"] for row in alone.pair_records()[:4]) / 4
        assert cell.share == pytest.approx((accuracy - 0.5) / max(0.5, 1 - accuracy))
    assert "log-probabilities" in study.methods()
    assert "probe" not in study.methods()
    with pytest.raises(InputError, match="no common mean"):
        gather([alone, report_of("A", "de", {"case": right(900)})])


def test_a_phenomenon_stands_for_its_sets(models):
    spec = StudySpec.of(models=models, suite="blimp", tasks="anaphor_agreement")
    run = plan_study(StudySpec.of(**spec.to_dict())).runs[0]
    assert (run.language, run.spec.suite) == ("en", "blimp")
    assert run.tasks == ("anaphor_gender_agreement", "anaphor_number_agreement")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "all.vec"}, "all.vec: "),
        ({"languages": "de"}, "BLiMP is in English"),
        ({"transfer": True}, "no probe to transfer"),
        ({"layers": "hidden.1"}, "no use for layers"),
    ],
)
def test_bad_input(models, options, message):
    with pytest.raises(InputError, match=message):
        plan_study(StudySpec.of(**{"models": models, "suite": "blimp"} | options))


def test_the_table_of_all_blimp_has_a_column_for_each_phenomenon(models):
    def as_blimp(report):
        (task,), (score,), (final,) = report.tasks, report.scores, report.checkpoints
        return replace(
            report,
            tasks=tuple(replace(task, id=id, name=id, suite="blimp") for id in blimp_tasks()),
            scores=tuple(replace(score, task=id) for id in blimp_tasks()),
            checkpoints=(
                replace(final, covered=dict.fromkeys(blimp_tasks(), final.covered[task.id])),
            ),
        )

    report = probing.score_pairs("long", "order_de.tsv")
    one, study = gather([report]), gather([as_blimp(report)])
    assert set(study.phenomenon_rankings) == set(blimp_tasks().values())
    assert "& anaphor agreement &" in study.to_latex()
    assert "warstadt2020blimp" in study.to_bibtex()
    # Its sets are independent, so many of them are surer than one.
    assert np.ptp(study.ranking[0].interval) < np.ptp(one.ranking[0].interval) / 3
