"""`probing.intervene`, on a model whose workings are known."""

import csv
import io
import json
import shlex
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import probing
from linspector_cli import make_app
from probing import InputError, InterventionReport
from probing.causal.directions import Directions
from probing.causal.material import read_material
from probing.causal.own_pairs import own_pairs
from probing.causal.spec import InterventionSpec
from tests.probing.causal.planted import NOUNS, STORED, USED, planted, treebank
from tests.probing.sources.neural import tiny
from tests.probing_data.agreement_treebanks import regular

OWN = [
    (f"the [{noun}{ending}] near cat {good} .", f"the {noun}{ending} near cat {bad} .", value)
    for noun in NOUNS
    for ending, value, forms in [("", "one", 1), ("s", "many", -1)]
    for good, bad in (each[::forms] for each in [("is", "are"), ("has", "have")])
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    for part in planted():
        part.save_pretrained(folder / "model")
    (folder / "xx-train.conllu").write_text(treebank(NOUNS[:20]))
    (folder / "xx-test.conllu").write_text(treebank(NOUNS[20:]))
    return folder


@pytest.fixture(scope="module")
def files(folder):
    return [folder / "xx-train.conllu", folder / "xx-test.conllu"]


@pytest.fixture(scope="module")
def report(folder, files):
    return probing.intervene(folder / "model", files, feature="number")


def test_a_feature_is_used_only_below_the_block_that_reads_it(report):
    assert (report.pairs, report.accuracy, report.learned_from) == (200, 1, 360)
    assert [each.probe_accuracy for each in report.layers] == [1, 1, 1, 1]
    assert [each.flipped for each in report.layers] == [1, 1, 0, 0]
    assert max(each.random_flipped for each in report.layers) < 0.05
    assert report.layer("hidden.1").effect > 1
    assert report.layer("hidden.2").effect == pytest.approx(0, abs=1e-5)
    assert report.summary()[0] == (
        "Number can be read from the subject at every layer, and the model uses it there up to "
        "hidden.1."
    )


def test_a_direction_that_is_used_is_told_from_one_that_is_only_stored(files):
    used, stored = (
        probing.intervene(planted(), files, direction=2 * each, towards="Plural", layers="hidden.1")
        for each in (USED, STORED)
    )
    assert [each.layers[0].flipped for each in (used, stored)] == [1, 0]
    assert "and the model uses the given direction in the subject at hidden.1" in used.summary()[0]
    assert "but this test does not show that the model uses" in stored.summary()[0]
    assert stored.layers[0].probe_accuracy == 1


def test_a_zero_direction_changes_nothing():
    pairs = [row[:2] for row in OWN]
    report = probing.intervene(planted(), pairs, direction={"hidden.0": np.zeros(64)})
    (layer,) = report.layers
    assert (report.pairs, layer.flipped, layer.random_flipped) == (len(OWN), 0, 0)
    assert layer.effect == pytest.approx(0, abs=1e-5)
    assert layer.probe_accuracy is None
    assert report.draw("svg") and report.to_latex()


def test_own_pairs_give_the_same_from_rows_and_from_a_table(tmp_path):
    with (tmp_path / "own.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("sentence_good", "sentence_bad", "value"), *OWN])
    of_rows, of_file = (probing.intervene(planted(), each) for each in (OWN, tmp_path / "own.csv"))
    assert of_rows.layers == of_file.layers
    assert [each.used for each in of_rows.layers] == [True, True, False, False]
    assert of_rows.pairs == of_rows.learned_from == len(OWN)


def test_pairs_that_were_saved_from_a_treebank_keep_their_cues(files, tmp_path):
    saved = probing.score_pairs(planted(), files).pairs_text("pairs.tsv")
    first = saved.splitlines()[1]
    other = first.replace("agreement-number", "agreement-person").replace("Singular", "Third")
    (tmp_path / "pairs.tsv").write_text(f"{saved}{other}\n")
    report = probing.intervene(planted(), tmp_path / "pairs.tsv", max_pairs=400)
    assert (report.pairs, report.skipped, report.layers[0].flipped) == (360, {}, 1)


def test_no_tested_sentence_is_learned_from(files):
    for given, split in [(files, "own"), (files[0], "seeded"), (OWN, "seeded")]:
        material = read_material(InterventionSpec(model=None, pairs=given))
        assert material.split == split
        for part, other in (material.parts, material.parts[::-1]):
            assert part.cues and part.pairs
            assert {cue.text for cue in other.cues}.isdisjoint(pair.good for pair in part.pairs)


def test_a_pair_is_shifted_by_the_means_of_the_other_part(files):
    model, tokenizer = planted()
    plurals = tokenizer.convert_tokens_to_ids([f"{noun}s" for noun in NOUNS[20:]])
    model.transformer.wte.weight[plurals] -= 0.9 * USED  # in the test file, the means nearly meet
    model.transformer.wte.weight[[at - 1 for at in plurals]] += 0.9 * USED
    report = probing.intervene((model, tokenizer), files, max_pairs=360, layers="hidden.0")
    assert (report.accuracy, report.layers[0].flipped) == (1, pytest.approx(120 / 360))


def test_a_verb_right_after_its_subject_is_skipped_if_enough_others_are_left(tmp_path):
    (file := tmp_path / "xx.conllu").write_text(regular(NOUNS) + treebank(NOUNS[:4]))
    apart, both = (
        probing.intervene(planted(), file, adjacent=each, max_pairs=300)
        for each in ("auto", "keep")
    )
    assert (apart.pairs, apart.adjacent, both.pairs, both.adjacent) == (48, 0, 228, 180)
    assert apart.skipped == {"the verb directly follows the subject": 180}
    assert "In 180 of the pairs the form directly follows" in " ".join(both.summary())


def test_a_random_shift_is_as_long_as_the_real_one_and_ignores_the_batch():
    directions = Directions(np.float32([[1], [-2]]), {0: np.float32([[3, 4, 0, 0]])}, seed=0)
    shifts, at_random = directions(0, np.arange(2))
    assert np.linalg.norm(at_random, axis=1) == pytest.approx([5, 10])
    assert not np.allclose(np.abs(at_random), np.abs(shifts))
    assert directions(0, np.array([1]))[1] == pytest.approx(at_random[1:])


def test_a_weak_model_and_few_pairs_get_no_verdict(files):
    model, tokenizer = planted()
    model.transformer.h[1].attn.c_attn.bias[128] = 5  # it always prefers the plural
    mostly_plural = [row for at, row in enumerate(OWN) if row[2] == "many" or at % 4 == 0]
    weak = probing.intervene((model, tokenizer), mostly_plural)
    few = probing.intervene(planted(), files, max_pairs=20)
    assert (weak.right, weak.pairs, weak.balanced_accuracy, few.layers[0].flipped) == (
        60,
        90,
        0.5,
        1,
    )
    assert "too weak" in weak.summary()[1]
    assert "too few pairs" in few.summary()[1]
    assert not any(each.used for each in weak.layers + few.layers)


def test_a_model_that_has_nothing_right_still_has_a_report(files):
    report = probing.intervene(planted(reads=-USED), files)
    assert (report.right, report.layers[0].flipped, report.examples) == (0, None, ())
    assert "too weak" in report.to_markdown()
    assert InterventionReport.from_dict(json.loads(report.to_json())) == report


def test_a_sentence_names_no_layer_that_was_not_tested(report):
    used = replace(report.layers[0], layer="hidden.4")
    layers = (*report.layers[:2], used, replace(report.layers[2], layer="hidden.6"))
    assert replace(report, depth=7, layers=layers).summary()[0] == (
        "Number can be read from the subject at every tested layer, and the model uses it there "
        "at hidden.0, hidden.1, hidden.4."
    )


def test_a_report_loads_whole_and_quotes_text_only_in_its_details(report):
    assert report.examples[0].before > 0.5 > report.examples[0].after
    assert "] near cat " in report.example_table().rows[0][0]
    loaded = InterventionReport.from_dict(json.loads(report.to_json(details=True)))
    assert (loaded, loaded.examples) == (report, report.examples)
    forms = [report.to_json(), report.to_csv(), report.to_markdown(), report.to_methods()]
    assert "near" not in "".join(forms)
    assert "[@" not in report.to_methods()
    assert "arora2024causalgym" in report.to_bibtex()
    assert [row["flipped"] for row in csv.DictReader(io.StringIO(forms[1]))][1:3] == ["1.0", "0.0"]
    with pytest.raises(InputError, match=r"damaged report \(pairs"):
        InterventionReport.from_dict({**report.to_dict(), "pairs": "many"})
    with pytest.raises(InputError, match="not the report of an intervention"):
        InterventionReport.from_dict({"format": 2, "scores": []})


def test_the_repeat_command_gives_the_same_and_is_stored(report, folder, store, monkeypatch):
    monkeypatch.chdir(folder)
    words = shlex.split(report.command)
    assert words == ["linspector", "intervene", "model", "xx-train.conllu", "xx-test.conllu"]

    def run(*more):
        result = CliRunner().invoke(make_app(), [*words[1:], *more])
        return result.stdout, "Loading" in result.stderr

    printed, loaded = run("--json", "out.json")
    assert loaded and report.summary()[0] in printed
    assert InterventionReport.load("out.json") == report
    assert run() == (printed, False)
    assert run("--seed", "1")[1] and run("--precision", "bfloat16")[1]


def test_a_model_without_a_head_is_refused_before_any_work(files):
    steps = []
    with pytest.raises(InputError, match="no language-model head"):
        probing.intervene(tiny.build("classifier"), files, progress=lambda s, _: steps.append(s))
    assert not [step for step in steps if step.startswith("Loading")]


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([("the ban is", "the ban are", "one")], {}, "Pair 1: mark one cue"),
        ([("the [ban] is", "the bans is")], {}, "have the same cue"),
        ([row[:2] for row in OWN], {}, "have none. Give each pair a value"),
        (OWN[:4], {}, "fewer than 5 cues"),
        (OWN, {"direction": [1, 2]}, "has 2 numbers"),
        (OWN, {"direction": USED, "towards": "Plural"}, "They have: many, one"),
        (OWN, {"layers": "hidden.9"}, "no layer"),
        ({"one": ["[a] is"], "other": ["a are"]}, {}, "name the table's columns"),
        ([], {}, "no pairs"),
    ],
)
def test_bad_input_names_its_cause(pairs, options, message):
    with pytest.raises(InputError, match=message):
        probing.intervene(planted(), pairs, **options)


def test_a_cue_stays_on_its_characters_when_text_is_composed():
    (pair,) = own_pairs([("Ba\u0308ume und [Bu\u0308sche] wachsen", "Bäume und Büsche wächst")])
    assert (pair.good[slice(*pair.cue)], pair.good[slice(*pair.target)]) == ("Büsche", "wachsen")
