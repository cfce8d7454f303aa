"""The benchmark's side of real AllenNLP. Runs inside its environment, in the benchmark's folder."""

import os
import sys
import time
from pathlib import Path

import numpy as np

from tests.oracle.feeding import RealModel


def train_tagger():
    from tests.oracle.configs import FULL_SIZE
    from tests.oracle.text import write_corpora
    from tests.oracle.train import train

    write_corpora(Path())
    train(Path("run"), FULL_SIZE)


def embed():
    """As the 2019 system does: a hook on one layer, and a prediction for each word."""
    real = RealModel("run/model.tar.gz")
    rows = []
    real.model.encoder.register_forward_hook(
        lambda _, __, output: rows.append(output[0, 0].numpy())
    )
    started = time.perf_counter()
    for word in Path("words.txt").read_text(encoding="utf-8").split():
        real.model.forward_on_instance(real.instance([word]))
    np.savez("theirs.npz", encoder=np.stack(rows), seconds=time.perf_counter() - started)


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    {"train": train_tagger, "embed": embed}[sys.argv[1]]()
