"""The manual's recipes in Python run."""

import probing
from tests.probing.sources.neural import tiny
from tests.test_docs import blocks

ARRAYS, TRAINING = blocks("recipes.md", "python")


def test_arrays(capsys):
    exec(ARRAYS, {})
    assert capsys.readouterr().out == "('block 2',)\n"


def test_a_training_curve(tmp_path, monkeypatch):
    import torch
    from transformers import BertForMaskedLM

    monkeypatch.chdir(tmp_path)
    encoder, tokenizer = tiny.build("bert")
    model = BertForMaskedLM(encoder.config).train()
    batch = dict(tokenizer(tiny.TEXT[0], return_tensors="pt"))
    words = [a + b + c for a in "derHun" for b in "aeiou" for c in "nrst"]
    given = {
        "probing": probing,
        "model": model,
        "tokenizer": tokenizer,
        "optimizer": torch.optim.Adam(model.parameters()),
        "batches": [batch | {"labels": batch["input_ids"]}] * 101,
        "rows": [(word, word[-1]) for word in words],
    }
    exec(TRAINING, given)
    curve = probing.Report.load("curve.json")
    assert [each.name for each in curve.checkpoints] == ["step 0", "step 100", "final"]
    assert len({each.fingerprint for each in curve.checkpoints}) == 2
    assert (curve.final_epoch, model.training) == ("step 100", True)
