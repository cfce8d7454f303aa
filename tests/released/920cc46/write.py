"""How this folder was made. Only the release 920cc46 may run it, from the root of its checkout:

    PYTHONPATH=. python PATH/TO/write.py

It writes made-up inputs, what the release stores for them, and what its manual shows.
"""

import json
import os
import random
import re
import shutil
import sqlite3
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import requests
import typer

import probing
from linspector_cli import make_app
from probing_data import load_tasks
from tests.probing.sources.allennlp.samples import archive
from tests.probing.sources.neural import tiny
from tests.site import Site, wait_until

HERE, RELEASE = Path(__file__).parent, Path(probing.__file__).parent.parent
# Every private word and label holds "zq", which no page has of its own.
LABELS = ("zqred", "zqgreen", "zqblue")
WORDS = [f"zqword{number}" for number in range(150)]
RUNS = {
    "static": {
        "model": "de.vec",
        "task_dirs": ["colour.tsv", "pairs.tsv"],
        "checkpoints": ["epoch1.vec"],
        "analyses": "all",
    },
    "paper": {"model": "de.vec", "task_dirs": ["colour.tsv"], "protocol": "paper", "seed": 3},
    "bundled": {"model": "de.vec", "suite": "bundled", "tasks": "case,gender"},
    "transformer": {
        "model": "bert",
        "task_dirs": ["ending.tsv", "pairs.tsv", "sentences.tsv"],
        "analyses": "all",
        "precision": "float32",
    },
    "allennlp": {"model": "model.tar.gz", "task_dirs": ["ending.tsv", "sentences.tsv"]},
}


def write_rows(name, rows, separator="\t"):
    Path(name).write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))


def write_json(path, content):
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def write_inputs():
    rng, noise = random.Random(0), np.random.default_rng(0)
    label = {word: number % 3 for number, word in enumerate(WORDS)}
    write_rows("colour.tsv", [(word, LABELS[label[word]]) for word in WORDS])
    pairs = [(WORDS[n], WORDS[n + step]) for n in range(0, 150, 3) for step in (1, 2)]
    write_rows("pairs.tsv", [(a, b, LABELS[label[b]]) for a, b in pairs])

    tokens = sorted(set(" ".join(tiny.TEXT).split()) - set(",.1"))
    compounds = rng.sample([a + b for a in tokens for b in tokens if b.islower()], 200)
    write_rows("ending.tsv", [(word, LABELS[word.endswith("n")]) for word in compounds])
    sentences = [rng.sample(tokens, 5) for _ in range(80)]
    rows = [(" ".join(s), n, LABELS[s[n].istitle()]) for s in sentences for n in (1, 3)]
    write_rows("sentences.tsv", rows)

    (case,) = load_tasks("de", "case", suite="bundled")[1]
    for split in case.splits:
        classes = sorted(set(split.labels))
        rows = list(zip(split.columns[0], split.labels, strict=True))[::60]
        label |= {word: classes.index(each) % 3 for word, each in rows}
    known = [word for word in label if not word.endswith("7")]
    for name, signal in (("de.vec", 2.5), ("epoch1.vec", 0.5)):
        vectors = noise.normal(size=(len(known), 4)) + signal * np.eye(4)[[label[w] for w in known]]
        write_rows(name, [(w, *v.round(2)) for w, v in zip(known, vectors, strict=True)], " ")
    write_rows("broken.tsv", [*[(word, LABELS[0]) for word in WORDS[:30]], ("zqalone", "#N/A")])

    texts = [[*rng.sample(WORDS[3:20], 3), WORDS[n % 3]] for n in range(90)]
    write_rows("corpus.txt", [(LABELS[n % 3], *t) for n, t in enumerate(texts)], " ")
    tiny.save("bert", num_hidden_layers=2, hidden_size=8, intermediate_size=8, vocab_size=90)
    shutil.copyfile(archive("cnn_simple_tagger_0.8.3"), "model.tar.gz")


def write_files():
    write_json(HERE / "runs.json", RUNS)
    for name, options in RUNS.items():
        report = probing.probe(language="de", **options)
        (HERE / f"reports/{name}.json").write_text(report.to_json(details=name == "static"))
    comparison = probing.compare(HERE / "reports/static.json", checkpoints=["epoch1.vec", "final"])
    comparison.save(HERE / "comparison.json")

    training = probing.train_textcnn("corpus.txt", kernels=3, dimensions=6, epochs=25, seed=1)
    training.save_model(saved := HERE / "textcnn.safetensors")
    sentences = [line.split(" ", 1)[1] for line in Path("corpus.txt").read_text().splitlines()]
    probing.probe(saved, "de", task_dirs=["colour.tsv"]).save(HERE / "reports/textcnn.json")
    vectors = probing.embed(saved, WORDS[:3])
    behaviour = {
        "predictions": dict(zip(sentences, training.model.predict(sentences), strict=True)),
        "vectors": {layer: each.tolist() for layer, each in vectors.items()},
        "units": json.loads(probing.explain_units(saved, "corpus.txt").to_json()),
    }
    (HERE / "textcnn.json").write_text(json.dumps(behaviour) + "\n")


def start_runs(owner, kinds):
    def upload(name, role="data"):
        return owner.upload(Path(name), role)

    def model():
        return {"language": "de", "model": {"uploads": [upload("de.vec", "model")]}}

    def own():
        tasks = [upload("colour.tsv"), upload("pairs.tsv")]
        return {"task_uploads": tasks, "checkpoints": [upload("epoch1.vec", "part")], **model()}

    small = {"kernels": 2, "dimensions": 4, "epochs": 3}
    makers = {
        "suite": lambda: {"kind": "probe", "suite": "bundled", "tasks": ["case"], **model()},
        "own": lambda: {"kind": "probe", "analyses": ["mdl", "control", "erasure"], **own()},
        "shared": lambda: {"kind": "probe", "task_uploads": [upload("colour.tsv")], **model()},
        "failed": lambda: {"kind": "probe", "task_uploads": [upload("broken.tsv")], **model()},
        "textcnn": lambda: {"kind": "textcnn", "corpus": upload("corpus.txt"), **small},
        "units": lambda: {"kind": "units", "own_task": [upload("colour.tsv")], **model()},
    }
    return {kind: owner.start(**makers[kind]()) for kind in kinds}


def write_home(home):
    with Site(home) as site:
        program, browser = site.client(), site.client()
        cookie = requests.get(site.url, timeout=60).cookies["linspector_owner"]
        browser.headers["Authorization"] = f"Bearer {cookie}"
        runs = start_runs(program, ["suite", "own", "failed", "textcnn"])
        in_browser = start_runs(browser, ["shared", "units"])
        for run in in_browser.values():
            browser.report(run)
        for run in runs.values():
            program.wait(run)
        changes = {"shares_text": True, "name": "Renamed and shared"}
        browser.call("PATCH", f"/runs/{in_browser['shared']}", json=changes).raise_for_status()
        sides = {"runs": [runs["own"]], "checkpoints": ["epoch1.vec", "final"]}
        runs["compare"] = program.start(kind="compare", **sides)
        program.report(runs["compare"])

        site.stop()
        site.start("--only", "web")
        wait_until(lambda: requests.get(site.url, timeout=60).ok)
        queued = start_runs(program, ["own", "textcnn", "units"])
        queued["compare"] = program.start(kind="compare", **sides)

    dump = sqlite3.connect(home / "linspector.sqlite3").iterdump()
    (HERE / "home/database.sql").write_text("\n".join(dump) + "\n")
    for folder in ("uploads", "artifacts"):
        shutil.copytree(home / folder, HERE / "home" / folder)
    secrets = {"token": program.token, "cookie": cookie}
    write_json(HERE / "owners.json", {**secrets, "runs": runs | in_browser, "queued": queued})


def options_of(command, words=()):
    found = {" ".join(words): [name for each in command.params for name in each.opts]}
    for name, below in getattr(command, "commands", {}).items():
        found |= options_of(below, (*words, name))
    return found


def write_manual():
    pages = {p.name: p.read_text() for p in [RELEASE / "README.md", *RELEASE.glob("docs/*.md")]}
    for name, text in pages.items():
        blocks = [block[0] for block in re.finditer(r"```.*?```\n", text, re.DOTALL)]
        examples = [b for b in blocks if re.search(r"^(linspector |```python)", b, re.MULTILINE)]
        if examples:
            (HERE / "examples" / name).write_text("\n".join(examples))
    shown = set(re.findall(r"--[a-z-]+", "".join(pages.values())))
    commands = options_of(typer.main.get_command(make_app()))
    options = {name: sorted(shown & set(each)) for name, each in commands.items() if name}
    write_json(HERE / "options.json", options)


for folder in ("inputs", "reports", "home", "examples"):
    shutil.rmtree(HERE / folder, ignore_errors=True)
    (HERE / folder).mkdir()
with tempfile.TemporaryDirectory() as scratch, chdir(HERE / "inputs"):
    os.environ["LINSPECTOR_HOME"] = scratch
    write_manual()
    write_inputs()
    write_files()
    write_home(Path(scratch))
