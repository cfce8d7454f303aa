from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from probing import InputError
from probing.sources.textcnn.storage import to_bytes
from probing.training.splitting import Splits
from probing.training.train import train_textcnn
from probing.units.activations.textcnn import TextCnnOnCorpus
from probing.units.counts import labelled_units
from probing.units.explain import explain_units
from probing.units.unseen import check_labels
from probing_data.corpus import Corpus
from probing_data.progress import silent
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


def test_a_kernel_keeps_its_label_if_the_new_test_rows_alone_give_it(model, explanation):
    new = [row for row, each in enumerate(TEST.sentences) if each not in CORPUS.sentences]
    assert explanation.about["unseen"]["rows"] == len(new) < len(TEST.labels)
    again = explain_units(model, TEST.select(new))
    for ours, theirs in zip(explanation.sets, again.sets, strict=True):
        for unit, other in zip(ours.units, theirs.units, strict=True):
            assert unit.keeps_label == (
                unit.label == other.label if unit.label in KEYWORDS else None
            )
    total = labelled_units(explanation.to_dict())
    assert total["confirmed"] > 0.7 * total["counts"] > 3 * total["confirmed_shuffled"]


def test_a_model_that_memorised_shuffled_labels_loses_them_on_other_rows(monkeypatch):
    rng = np.random.default_rng(0)
    sentences = [" ".join(f"w{n}" for n in rng.integers(3000, size=6)) for _ in range(900)]
    noise = Corpus("noise", sentences, rng.choice(list("abcd"), 900).tolist())
    corpus, test = noise.select(range(600)), noise.select(range(600, 900))
    # Stopping on the training rows themselves lets it memorise them.
    splits = Splits(corpus, corpus, corpus, test, test_is_given=True)
    monkeypatch.setattr("probing.training.train.split_corpus", lambda *_: splits)
    memoriser = train_textcnn(corpus, test, kernels=16, dimensions=32, epochs=12).model
    total = labelled_units(explain_units(memoriser, corpus, test=test).to_dict())
    assert total["counts"] > 5 * total["shuffled"]
    assert total["confirmed"] < total["counts"] / 10


def test_a_saved_model_knows_which_rows_of_its_corpus_it_was_not_trained_on(model, tmp_path):
    splits, path = planted_training().splits, tmp_path / "model"
    planted_training().save_model(path)
    for test in (None, splits.whole):
        explained = explain_units(path, splits.whole, test=test)
        assert explained.about["unseen"]["rows"] == len(splits.whole.labels) - len(
            splits.train.labels
        )
    assert explain_units(path, CORPUS).to_dict()["sets"][0]["confirmed"] is None
    assert explain_units(path, CORPUS, test=splits.whole).about["unseen"] is None
    path.write_bytes(to_bytes(replace(model, origin=None)).replace(b"origin", b"unused"))
    assert explain_units(path, splits.whole).about["unseen"] is None


def test_the_rows_that_gave_a_label_do_not_confirm_it(model):
    subject = TextCnnOnCorpus(model, TEST)
    explained = explain_units(model, TEST)["L1-3"]
    unit = next(unit for unit in explained.units if unit.label in KEYWORDS)
    same_rows = subject.on(TEST.select(sorted(explained.deciding_rows[unit.index])))
    checked = check_labels(explain_units(model, TEST).sets, subject, same_rows, silent)
    assert checked[0].units[unit.index].keeps_label is False


def test_ties_cannot_fake_a_preference(model):
    """Every sentence has both labels, and the first one three times, so order would give it."""
    sentences = CORPUS.sentences[:100]
    corpus = Corpus("ties", sentences * 4, ["fruit"] * 300 + ["other"] * 100)
    for each in explain_units(model, corpus).sets:
        assert {unit.label for unit in each.units} <= {"(other)", "dead"}


def test_the_baseline_is_the_mean_of_real_shuffles(model):
    corpus, rng = planted_corpus(40), np.random.default_rng(0)
    small = replace(corpus, labels=["a"] * 28 + ["b"] * 12)
    expected = sum(each.shuffled["a"] for each in explain_units(model, small).sets)
    counts = []
    for _ in range(60):
        shuffled = explain_units(model, replace(small, labels=list(rng.permutation(small.labels))))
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
    pruning, reference = explanation.pruning, in_torch(model)
    right = torch.tensor([model.labels.index(label) for label in TEST.labels])
    for count, accuracy in zip(pruning.removed, pruning.redundant, strict=True):
        with torch.no_grad():
            reference.output.weight[:, pruning.order[:count]] = 0
            predictions = reference(padded_ids(model, TEST.sentences)).argmax(dim=1)
        assert accuracy == pytest.approx((predictions == right).float().mean().item())
    assert pruning.random[0] == pytest.approx(pruning.redundant[0])
    assert pruning.random[-1] < pruning.random[0]


def test_without_a_test_file_removal_is_scored_on_the_rows_that_training_set_aside():
    training = train_textcnn(corpus := planted_corpus(200, 1), epochs=1, kernels=4, dimensions=8)
    pruning = explain_units(training.model, corpus).pruning
    trained = set(training.splits.train.sentences)
    aside = [
        row for row in zip(corpus.sentences, corpus.labels, strict=True) if row[0] not in trained
    ]
    sentences, labels = zip(*aside, strict=True)
    assert (pruning.rows, pruning.on_set_aside) == (len(aside), True)
    assert pruning.redundant[0] == np.mean(np.array(training.model.predict(sentences)) == labels)


def test_foreign_text_is_refused_and_foreign_labels_get_no_curve(model):
    with pytest.raises(InputError, match="knows none of the words"):
        explain_units(model, Corpus("de", ["ein Satz"], ["x"]))
    explained = explain_units(model, Corpus("c", ["w1 ein Satz"], ["x"]))
    assert explained.pruning is None
    assert [notice.kind for notice in explained.notices] == ["low-coverage", "other-labels"]
