"""Accuracy on minimal pairs, its report and its command."""

import json
import random

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

import probing
from probing.exports import FORMS
from probing.minimal_pairs.run import score_sets
from probing.pipeline.kept import KeptModel
from probing.sources.transformer.saved import Saved
from probing.sources.transformer.session import SessionWithHead
from probing_data.errors import InputError
from probing_data.minimal_pairs.loading import load_pairs
from probing_data.progress import silent
from tests.probing.sources.neural import tiny
from tests.probing.sources.transformer.test_head import by_minicons, masked_model, near
from tests.probing_data.agreement_treebanks import regular
from tests.repeating import run_in

WORDS = " ".join(tiny.TEXT).split()
rng = random.Random(0)
STARTS = [" ".join(rng.sample(WORDS, 4)) for _ in range(60)]
FRAME = pd.DataFrame(
    {
        "sentence_good": [f"{start} {rng.choice(['der', 'mit'])} ." for start in STARTS],
        "sentence_bad": [f"{start} {rng.choice(['die', 'den'])} ." for start in STARTS],
        "distance": [1, 2, 3, 9] * 15,
        "nouns_between": [0, 0, 1] * 20,
        "phenomenon": ["secret", "other"] * 30,
    }
)


def right_by_minicons(model):
    good, bad = (by_minicons(*model, list(FRAME[f"sentence_{x}"])) for x in ("good", "bad"))
    return np.greater(good, bad), np.subtract(good, bad)


@pytest.fixture(scope="module")
def report():
    return probing.score_pairs(tiny.build("gpt2"), {"mine": FRAME})


@pytest.fixture
def folder(tmp_path):
    tiny.save(tmp_path / "work/model", "gpt2")
    FRAME.to_csv(tmp_path / "work/mine.csv")
    return tmp_path / "work"


def test_accuracy_parts_and_failures(report):
    right, margins = right_by_minicons(tiny.build("gpt2"))
    score = report.score("mine")
    assert 0.1 < score.value == right.mean() < 0.9
    assert score.interval == pytest.approx(proportion_confint(right.sum(), 60, method="wilson"))
    assert {(each.by, each.label): (each.pairs, each.value) for each in report.parts} == {
        ("distance", "1"): (15, right[::4].mean()),
        ("distance", "2–3"): (30, right[FRAME.distance.between(2, 3)].mean()),
        ("distance", "7 or more"): (15, right[3::4].mean()),
        ("nouns_between", "0"): (40, right[FRAME.nouns_between == 0].mean()),
        ("nouns_between", "1"): (20, right[2::3].mean()),
    }
    assert [each.value for each in report.phenomena] == [right[1::2].mean(), right[::2].mean()]
    worst = FRAME.sentence_good[margins.argsort()[:10]]
    assert [each.good for each in report.failures["mine"]] == list(worst)


def test_copies_of_a_pair_do_not_narrow_the_interval(report):
    def width(table, **options):
        low, high = probing.score_pairs(tiny.build("gpt2"), table, **options).scores[0].interval
        return high - low

    copies, once = pd.concat([FRAME.assign(item=range(60))] * 9), width(FRAME)
    assert width(copies) == pytest.approx(once, rel=0.15)
    assert width(copies, group_column="item") == pytest.approx(once, rel=0.15)
    assert width(copies.assign(group=range(540))) < once / 2


def test_it_is_stored_whole_and_quotes_pairs_only_when_asked(report):
    content = json.loads(report.to_json())
    assert content["format"] == 2
    assert {"task", "layer", "metric", "value", "interval"} <= content["scores"][0].keys()
    assert probing.PairsReport.from_dict(content) == report
    detailed = json.loads(report.to_json(details=True))
    assert probing.PairsReport.from_dict(detailed).failures == report.failures
    quoted = report.failures["mine"][0].good
    assert not [name for name, form in FORMS.items() if quoted in form.write(report)]
    assert all(report.draw("svg", name) for name in ("sets", "nouns-between"))
    with pytest.raises(InputError, match="report of minimal pairs"):
        probing.Report.from_dict(content)
    content["scores"][0]["outcomes"] = ""
    with pytest.raises(InputError, match="damaged"):
        probing.PairsReport.from_dict(content)


def test_pairs_that_cannot_be_scored_are_left_out_and_ties_are_wrong():
    odd = [
        ("der Hund " * 40 + "jagt", "der Hund " * 40 + "jagen"),
        ("der Hund 犬", "der Hund 猫"),
        ("der Hund 犬", "der Hund jagt die Katze"),
        ("der  Hund", "der Hund"),
    ]
    sound = [("犬 der Hund", "犬 der Hund der der der der der")]
    report = probing.score_pairs(masked_model(), odd + sound)
    score = report.score("task")
    assert (score.pairs, score.ties, score.value, score.coverage) == (2, 1, 0.5, 0.4)
    said = " ".join(each.text for each in report.notices)
    assert "longer than the model reads (1 of 5)" in said
    assert "cannot spell (2 of 5)" in said
    assert "left out 3 pairs" in report.methods()
    assert "cannot be told from" in report.summary()[0]
    assert "kauf2023better" in report.to_bibtex()
    with pytest.raises(InputError, match="can score none"):
        probing.score_pairs(masked_model(), odd[:3])


def test_a_model_that_diverged_is_refused():
    model, tokenizer = tiny.build("gpt2")
    torch.nn.init.constant_(model.transformer.h[1].mlp.c_fc.bias, torch.nan)
    with pytest.raises(InputError, match="not numbers"):
        probing.score_pairs((model, tokenizer), FRAME)


def test_checkpoints_and_their_paired_test(report, tmp_path):
    early, late = tiny.build("gpt2", seed=1), tiny.build("gpt2")
    curve = probing.score_pairs(late, {"mine": FRAME}, checkpoints={5: early[0].state_dict()})
    (a, _), (b, _) = right_by_minicons(early), right_by_minicons(late)
    assert [(each.checkpoint, each.value) for each in curve.scores] == [
        ("step 5", a.mean()),
        ("final", b.mean()),
    ]
    assert next(iter(curve.figures())) == "checkpoints"
    curve.save(tmp_path / "curve.json")
    comparison = probing.compare(tmp_path / "curve.json", report, checkpoints=["step 5", "final"])
    (difference,) = comparison.differences
    assert difference.p_value == pytest.approx(mcnemar(pd.crosstab(a, b)).pvalue)
    assert "minimal pairs" in comparison.methods()
    with pytest.raises(InputError, match="different data"):
        probing.compare(report, probing.score_pairs(late, {"mine": FRAME[1:]}))


def test_only_pairs_that_both_models_scored_are_compared():
    table = pd.concat([FRAME, pd.DataFrame({"sentence_good": ["犬"], "sentence_bad": ["猫猫"]})])
    both = [probing.score_pairs(each, table) for each in (tiny.build("gpt2"), masked_model())]
    assert [each.scores[0].pairs for each in both] == [61, 60]
    assert probing.compare(*both).differences[0].rows == 60


def test_auto_is_float32_and_bfloat16_says_so(report):
    rounded = probing.score_pairs(tiny.build("gpt2"), FRAME, precision="bfloat16")
    assert (report.precision, rounded.precision) == ("float32", "bfloat16")
    assert "low-precision" in {each.kind for each in rounded.notices}
    assert rounded.failures["task"] != report.failures["mine"]


def test_a_finished_set_is_not_scored_again(store, folder, monkeypatch):
    runs, score = [], SessionWithHead.log_probabilities
    monkeypatch.setattr(
        SessionWithHead, "log_probabilities", lambda *given: runs.append(1) or score(*given)
    )
    model, one, two = folder / "model", {"a": FRAME}, {"a": FRAME, "b": FRAME[9:]}
    first = probing.score_pairs(model, one)
    assert (probing.score_pairs(model, one), len(runs)) == (first, 1)
    for options, expected in (({}, 2), ({"cache": False}, 4), ({"precision": "bfloat16"}, 6)):
        probing.score_pairs(model, two, **options)
        assert len(runs) == expected
    tiny.save(model, "gpt2", seed=1)
    assert probing.score_pairs(model, one).scores != first.scores


def test_a_kept_model_is_loaded_once(folder, monkeypatch):
    loads, load = [], Saved.load
    monkeypatch.setattr(Saved, "load", lambda *given: loads.append(1) or load(*given))
    kept, reports = KeptModel(), []
    for language in ("de", "en"):
        spec = probing.PairsSpec(model=folder / "model", pairs=FRAME, language=language)
        reports.append(score_sets(spec, load_pairs(spec), silent, kept=kept))
    assert len(loads) == 1
    assert reports[0].scores == reports[1].scores


def test_the_command_repeats_and_its_saved_pairs_give_the_same(folder, capsys):
    (folder / "xx.conllu").write_text(regular(attractors=(None, ("cat", "Plur"))))
    command = "linspector pairs model mine.csv xx.conllu --feature number"
    first = run_in(folder, f"{command} --save-pairs saved.tsv --details")
    printed = capsys.readouterr().out
    assert "The worst failures" in printed
    assert "by nouns in between" in printed
    assert first["command"] == command
    assert [each["task"] for each in first["scores"]] == ["mine", "agreement-number"]
    assert run_in(folder, "linspector pairs model saved.tsv")["scores"] == first["scores"]
    saved = pd.read_csv(folder / "saved.tsv", sep="\t")[:60]
    expected = probing.log_probabilities(folder / "model", FRAME.sentence_good)
    assert list(saved.log_probability_good) == near(expected)
    with pytest.raises(InputError, match="also an input"):
        run_in(folder, f"{command} --save-pairs mine.csv")


@pytest.mark.slow
def test_gpt2_on_blimp(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_HOME", str(tmp_path))
    monkeypatch.setenv("LINSPECTOR_DATA_MIRROR", str(shared / "corpora/blimp"))
    published = {
        "anaphor_gender_agreement": 0.997,
        "distractor_agreement_relational_noun": 0.781,
        "wh_island": 0.822,
    }
    from_the_hub(transformers.AutoConfig, "openai-community/gpt2")
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        report = probing.score_pairs("openai-community/gpt2", suite="blimp", tasks=published)
    finally:
        torch.set_num_threads(threads)
    assert {each.task: each.value for each in report.scores} == published
    assert report.average().value == pytest.approx(2.6 / 3)


def from_the_hub(kind, name):
    try:
        return kind.from_pretrained(name)
    except OSError:
        pytest.skip(f"needs {name} from the Hub")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("openai-community/gpt2", transformers.AutoModelForCausalLM),
        ("google-bert/bert-base-cased", transformers.AutoModelForMaskedLM),
    ],
)
def test_real_scores_equal_minicons(name, kind):
    sentences = [
        "The keys to the cabinet are on the table.",
        "The keys to the cabinet is on the table.",
        "The travellers' souvenirs weren't unrecognisable, said Kwiatkowska.",
    ]
    model, tokenizer = from_the_hub(kind, name), from_the_hub(transformers.AutoTokenizer, name)
    expected = by_minicons(model, tokenizer, sentences)
    assert probing.log_probabilities(name, sentences) == near(expected)
