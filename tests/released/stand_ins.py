"""Tiny files under the names that the manual's examples use."""

import gzip
import random
import shutil
import tarfile
import zipfile
from itertools import product
from pathlib import Path

import numpy as np
import openpyxl
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

import probing
from probing_data import load_tasks
from tests.conftest import ROOT
from tests.released.stored import INPUTS

STEMS = ["".join(parts) for parts in product("bdgklmnp", "aeiou", "rlnst", "aeiou")]
ENDINGS = {"a": ("NOM;SG", "Nom"), "os": ("GEN;SG", "Gen")}
FORMS = [(stem, stem + ending, *tags) for stem in STEMS for ending, tags in ENDINGS.items()]


def write_lines(path, lines):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(f"{line}\n" for line in lines))


def write_vectors():
    tasks = [load_tasks(code, "word-length", suite="bundled")[1][0] for code in ("de", "en")]
    tasks += load_tasks("de", "case", suite="bundled")[1]
    words = [word for task in tasks for split in task.splits for word in split.columns[0][::10]]
    words = list(dict.fromkeys([*words, "Hauses", "Kindern", *(form[1] for form in FORMS)]))
    vectors = np.random.default_rng(0).normal(size=(len(words), 3)).round(2)
    lines = (" ".join([w, *map(str, v)]) for w, v in zip(words, vectors, strict=True))
    write_lines("de.vec", lines)
    shutil.copyfile("de.vec", "vectors.vec")
    Path("cc.de.300.vec.gz").write_bytes(gzip.compress(Path("de.vec").read_bytes()))
    with zipfile.ZipFile("glove.6B.zip", "w") as archive:
        for name in ("glove.6B.50d.txt", "glove.6B.100d.txt"):
            archive.write("de.vec", name)
    np.save("vectors.npy", vectors)
    write_lines("vectors.words.txt", words)


def write_tasks():
    write_lines("fao", (f"{lemma}\t{form}\tN;{tags}" for lemma, form, tags, _ in FORMS))
    write_lines("counts.txt", (f"{form[1]} {9000 - rank}" for rank, form in enumerate(FORMS)))
    sentence = (
        "1\t{1}\t{0}\tNOUN\t_\tCase={3}\t0\troot\t_\t_\n2\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_\n"
    )
    write_lines("wo_wtb-ud-train.conllu", (sentence.format(*form) for form in FORMS[200:]))
    write_lines("wo_wtb-ud-test.conllu", (sentence.format(*form) for form in FORMS[:200]))
    rows = [(form, case) for _, form, _, case in FORMS[:120]]
    write_lines("my-tasks/case.tsv", map("\t".join, rows))
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save("animacy.xlsx")


def write_corpora():
    rng, starts = random.Random(0), {"HUM:ind": "Who was", "NUM:date": "When was"}
    rows = [(label, f"{starts[label]} {rng.choice(STEMS)} ?") for label in [*starts] * 40]
    write_lines("train.label", map(" ".join, rows[:60]))
    write_lines("test.label", map(" ".join, rows[60:]))


def write_transformer(folder, layers=1):
    torch.manual_seed(0)
    sizes = {"num_hidden_layers": layers, "hidden_size": 3, "num_attention_heads": 1}
    config = AutoConfig.from_pretrained(INPUTS / "bert", **sizes)
    AutoModel.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(INPUTS / "bert").save_pretrained(folder)


def write_models():
    # A path that exists wins over a Hub name.
    write_transformer("google-bert/bert-base-multilingual-cased")
    write_transformer("runs/tagger")
    write_transformer("runs/tagger/checkpoint-500")
    shutil.copyfile(INPUTS / "model.tar.gz", "model.tar.gz")
    with tarfile.open("model.tar.gz") as archive:
        for epoch in (0, 1):
            weights = archive.extractfile("weights.th").read()
            Path(f"model_state_epoch_{epoch}.th").write_bytes(weights)


def write_stand_ins():
    """Into the current folder."""
    write_vectors()
    write_tasks()
    write_corpora()
    write_models()


def write_results():
    """What results.md compares: runs with layers and a checkpoint."""
    write_transformer("deep", layers=6)
    write_transformer("epochs/epoch2.vec", layers=6)
    own = {"task_dirs": [INPUTS / "ending.tsv"], "checkpoints": ["epochs/epoch2.vec"]}
    report = probing.probe("deep", language="de", layers="hidden.0,hidden.6", **own)
    for name in ("a.json", "b.json", "c.json"):
        report.save(name)
    probing.probe("de.vec", language="de", tasks="case").save("other.json")


def write_classifier():
    """In textcnn.md, `model.tar.gz` is a classifier and not a tagger."""
    folder = next((ROOT / "tests").rglob("cnn_classifier_2.10.1"))
    shutil.copyfile(folder / "model.tar.gz", "model.tar.gz")
    with tarfile.open("model.tar.gz") as archive:
        tokens = archive.extractfile("vocabulary/tokens.txt").read().decode().split()
    words, rng = list(filter(str.isalpha, tokens)), random.Random(0)
    rows = (f"{label},{' '.join(rng.choices(words, k=6))}" for label in ["good", "bad"] * 20)
    write_lines("reviews.csv", ["label,text", *rows])
