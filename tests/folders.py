"""Folders as trainers and people leave them."""

import shutil

from tests.samples import LABELS


def write_split_task(folder, shift=0):
    """`write_task`'s words in three files. Another `shift` gives other labels."""
    folder.mkdir(parents=True)
    for split, numbers in {"train": (0, 420), "dev": (420, 480), "test": (480, 600)}.items():
        rows = (f"word{n}\t{LABELS[(n >> shift) % 3]}\n" for n in range(*numbers))
        (folder / f"{split}.txt").write_text("".join(rows))
    return folder


def write_trainer_run(folder, steps=(1000, 500)):
    from tests.probing.sources.neural import tiny

    tiny.save(folder, "gpt2")
    for step in steps:
        tiny.save(folder / f"checkpoint-{step}", "gpt2", seed=step, with_tokenizer=False)
        (folder / f"checkpoint-{step}/optimizer.pt").write_bytes(b"moments")
    return folder


def write_allennlp_run(parent):
    from tests.probing.sources.allennlp import samples

    folder = samples.unpack(samples.TAGGER, parent)
    (folder / "weights.th").rename(folder / "best.th")
    for name in ("model.tar.gz", "model_state_e1_b0.th"):
        shutil.copy(samples.ARCHIVES / samples.TAGGER / name, folder)
    (folder / "training_state_e1_b0.th").write_bytes(b"moments")
    return folder
