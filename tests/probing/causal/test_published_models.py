"""Published models, downloaded by name, on real treebanks."""

import pytest

import probing

pytestmark = pytest.mark.slow


def intervene(name, shared, treebank, **options):
    files = sorted((shared / "corpora/ud").glob(f"{treebank}-*.conllu"))
    try:
        return probing.intervene(name, files, feature="number", **options)
    except probing.InputError as error:
        if "cannot be reached" in str(error):
            pytest.skip(str(error))
        raise


def test_gpt2_uses_a_subjects_number_early_and_only_holds_it_late(shared):
    layers = [f"hidden.{number}" for number in range(0, 12, 2)]
    report = intervene("gpt2", shared, "en_ewt", layers=layers)
    assert report.pairs >= 50 and report.accuracy > 0.95
    assert min(each.probe_accuracy for each in report.layers) > 0.97
    assert max(each.random_flipped for each in report.layers) < 0.03
    assert [each.flipped for each in report.layers[:2]] == pytest.approx([0.77, 0.8], abs=0.05)
    assert report.layers[-1].flipped == pytest.approx(0.07, abs=0.05)
    assert [each.used for each in report.layers] == [True] * 5 + [False]


def test_multilingual_bert_uses_number_in_german(shared):
    name = "bert-base-multilingual-cased"
    report = intervene(name, shared, "de_gsd", layers="hidden.2,hidden.12", max_pairs=50)
    early, last = report.layers
    assert report.accuracy > 0.9 and early.readable
    assert early.effect_interval[0] > early.random_effect_interval[1]
    assert last.effect == pytest.approx(0, abs=1e-4)  # no block is left to pass it on
