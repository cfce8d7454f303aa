"""Trains the tiny models and writes their references. Runs inside an AllenNLP environment."""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from allennlp.commands.train import train_model
from allennlp.common import Params

from tests.oracle import language_models
from tests.oracle.configs import CONFIGS, WITH_EPOCHS
from tests.oracle.feeding import VERSION, RealModel
from tests.oracle.references import record
from tests.oracle.text import write_corpora

OLD = VERSION.startswith("0")


def main(destination):
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)  # so that the configs hold no path of this computer
        write_corpora(Path())
        # Only the old archives hold ELMo's options, so only they can differ from the published.
        language_models.write_elmo(*(("tanh", 1) if OLD else ("relu", 3)))
        if not OLD:
            language_models.write_transformers()
        for name, config in CONFIGS[VERSION].items():
            train(Path(name), config)
            save(Path(name), destination / f"{name}_{VERSION}")


def train(run, config):
    config = dict(config)
    trainer = {"num_epochs": 3, "optimizer": {"type": "adam", "lr": 0.03}, "cuda_device": -1}
    if OLD:
        config.update(iterator={"type": "basic", "batch_size": 3}, trainer=trainer)
    else:
        trainer["checkpointer"] = {"keep_most_recent_by_count": None}
        config.update(data_loader={"batch_size": 3}, trainer=trainer)
    # Through JSON, because AllenNLP empties sections that the configs share.
    train_model(Params(json.loads(json.dumps(config))), str(run))


def save(run, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    archive = run / "model.tar.gz"
    np.savez_compressed(folder / "reference.npz", **record(RealModel(archive)))
    if run.name == WITH_EPOCHS:
        first = min(run.glob("model_state_e*.th"))
        shutil.copy(first, folder)
        np.savez_compressed(folder / f"{first.stem}.npz", **record(RealModel(archive, str(first))))
    # A transformer's config and tokenizer are added, so that the tests need no Hub.
    text = (run / "config.json").read_text()
    with tarfile.open(archive) as old, tarfile.open(folder / archive.name, "w:gz") as new:
        for member in old:
            new.addfile(member, old.extractfile(member))
        for path in sorted(Path().glob("tiny-*/*")):
            if path.parent.name in text and path.suffix != ".bin":
                new.add(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
