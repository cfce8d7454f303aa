from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from probing import InputError
from probing.units.explain import explain_units
from probing_data.corpus import Corpus
from tests.probing.textcnn.planted import (
    KEYWORDS,
    in_torch,
    padded_ids,
    planted_corpus,
    planted_training,
    torch_activations,
)

CORPUS, TEST = planted_corpus(1000, 1), planted_corpus(100, 2)


@pytest.fixture(scope="module")
def model():
    return planted_training().model


@pytest.fixture(scope="module")
def explanation(model):
    return explain_units(model, CORPUS, test=TEST)


def test_correlations_are_corrcoef_of_torch_activations(model, explanation):
    for name, values in torch_activations(model, CORPUS.sentences).items():
        live = values.std(axis=0) > 0
        found = explanation[name].correlation[np.ix_(live, live)]
        np.testing.assert_allclose(found, np.corrcoef(values[:, live].T), atol=1e-5)
        assert explanation[name].ngrams == len(values)


def test_each_planted_keyword_is_found_by_a_kernel_with_its_label(explanation):
    for label, keyword in KEYWORDS.items():
        assert any(
            unit.label == label and all(keyword in entry.text for entry in unit.top[:3])
            for unit in explanation["L1-3"].units
        )


def test_a_quoted_ngram_is_the_whole_receptive_field_and_no_more(model, explanation):
    for each in explanation.to_dict()["sets"]:
        depth, window = int(each["name"][1]), int(each["name"][3])
        assert each["field"] == depth * (window - 1) + 1
        for unit in each["units"][:4]:
            for entry in unit["top"][:2]:
                assert entry["before"] + entry["text"] + entry["after"] in CORPUS.sentences
                inside = bool(entry["before"] and entry["after"])
                assert not inside or len(entry["text"].split()) == each["field"]
                around = ["x " * bool(entry["before"]), entry["text"], " x" * bool(entry["after"])]
                again = torch_activations(model, ["".join(around)])[each["name"]][:, unit["index"]]
                assert np.abs(again - entry["activation"]).min() < 1e-5


def test_a_label_is_that_of_the_first_three_entries(explanation):
    for each in explanation.to_dict()["sets"]:
        assert Counter(unit["label"] for unit in each["units"]) == +Counter(each["counts"])
        for unit in each["units"]:
            labels = {entry["label"] for entry in unit["top"][:3]}
            if len(unit["top"]) >= 3:
                assert unit["label"] == (labels.pop() if len(labels) == 1 else "other")


def test_ties_cannot_fake_a_preference(model):
    """Every sentence has both labels, and the first one three times, so order would give it."""
    sentences = CORPUS.sentences[:100]
    corpus = Corpus("ties", sentences * 4, ["fruit"] * 300 + ["other"] * 100)
    for each in explain_units(model, corpus).sets:
        assert {unit.label for unit in each.units} <= {"(other)", "dead"}


def test_the_baseline_is_the_mean_of_real_shuffles(model):
    corpus, chance = planted_corpus(40), np.random.default_rng(0)
    small = replace(corpus, labels=["a"] * 28 + ["b"] * 12)
    expected = sum(each.shuffled["a"] for each in explain_units(model, small).sets)
    counts = []
    for _ in range(60):
        shuffled = explain_units(
            model, replace(small, labels=list(chance.permutation(small.labels)))
        )
        counts.append(sum(unit.label == "a" for each in shuffled.sets for unit in each.units))
    assert abs(np.mean(counts) - expected) < 3 * np.std(counts) / 60**0.5 < expected / 2


def test_a_kernel_that_never_fires_is_dead_and_goes_first(model):
    bias = model.weights["L2-4.bias"].copy()
    bias[5] = -100
    explained = explain_units(replace(model, weights={**model.weights, "L2-4.bias": bias}), TEST)
    unit = explained["L2-4"].units[5]
    assert (unit.dead, unit.label, unit.top) == (True, "dead", [])
    assert 5 not in explained["L2-4"].bridge_list
    dead = sum(unit.dead for each in explained.sets[3:] for unit in each.units)
    assert 12 + 5 in explained.pruning.order[:dead]
    assert not explained.pruning.on_test
    assert "NaN" not in explained.to_json()


def test_the_removal_curve_is_the_accuracy_of_a_model_without_those_kernels(model, explanation):
    pruning, peer = explanation.pruning, in_torch(model)
    right = torch.tensor([model.labels.index(label) for label in TEST.labels])
    for count, accuracy in zip(pruning.removed, pruning.redundant, strict=True):
        with torch.no_grad():
            peer.output.weight[:, pruning.order[:count]] = 0
            answers = peer(padded_ids(model, TEST.sentences)).argmax(dim=1)
        assert accuracy == pytest.approx((answers == right).float().mean().item())
    assert pruning.random[0] == pytest.approx(pruning.redundant[0])
    assert pruning.random[-1] < pruning.random[0]


def test_foreign_text_is_refused_and_foreign_labels_get_no_curve(model):
    with pytest.raises(InputError, match="knows none of the words"):
        explain_units(model, Corpus("de", ["ein Satz"], ["x"]))
    explained = explain_units(model, Corpus("c", ["w1 ein Satz"], ["x"]))
    assert explained.pruning is None
    assert [notice.kind for notice in explained.notices] == ["low-coverage", "other-labels"]
