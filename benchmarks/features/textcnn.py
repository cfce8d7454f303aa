"""Training a TextCNN, and explaining its kernels. The site does both when it trains."""

import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.case import SIZES, Case
from benchmarks.inputs.corpus import write_corpus
from benchmarks.measure import LINSPECTOR, OUT, apart, time_process
from tests.site import Client

ROWS = dict(zip(SIZES, (550, 5500, 55_000), strict=True))  # TREC has 5,452
EPOCHS = 5  # no more than the patience, so that no training stops early


def cases(folder: Path) -> Iterator[Case]:
    for size, rows in ROWS.items():
        yield _training(size, rows, folder / f"corpus-{rows}.txt")


def units_cases(folder: Path) -> Iterator[Case]:
    for size, rows in ROWS.items():
        yield _analysis(size, rows, folder / f"corpus-{rows}.txt", folder / "textcnn.safetensors")


def _training(size: str, rows: int, corpus: Path) -> Case:
    def request(owner: Client) -> dict:
        return {"kind": "textcnn", "corpus": owner.upload(corpus, "data"), "epochs": EPOCHS}

    def steps(page: Page) -> None:
        page.goto("/textcnn/", wait_until="networkidle")
        page.set_input_files("#corpus-file input", corpus)
        page.click("#options summary")
        page.fill("[name=epochs]", str(EPOCHS))
        page.click("#start")

    return Case(
        f"{rows:,} sentences, {EPOCHS} epochs",
        size,
        partial(apart, write_corpus, corpus, rows),
        command=["textcnn", "train", corpus, f"--epochs={EPOCHS}", "--out", OUT],
        library=f"import probing; probing.train_textcnn({str(corpus)!r}, epochs={EPOCHS})",
        request=request,
        steps=steps,
        result="#graph svg",
        baselines={
            "PyTorch": (sys.executable, "-m", "benchmarks.baselines.textcnn", corpus, str(EPOCHS))
        },
    )


def _analysis(size: str, rows: int, corpus: Path, model: Path) -> Case:
    def prepare() -> None:
        if not model.exists():
            apart(write_corpus, corpus, ROWS["usual"])
            time_process([*LINSPECTOR, "textcnn", "train", corpus, "--epochs=2", "--out", model])
        apart(write_corpus, corpus, rows)

    def request(owner: Client) -> dict:
        files = {
            "corpus": owner.upload(corpus, "data"),
            "model": {"uploads": [owner.upload(model)]},
        }
        return {"kind": "units", **files}

    def steps(page: Page) -> None:
        page.goto("/textcnn/", wait_until="networkidle")
        page.check("[name=mode][value=corpus]")
        page.set_input_files("#corpus-file input", corpus)
        page.set_input_files("#model-files input[type=file]", model)
        page.click("#start")

    return Case(
        f"{rows:,} sentences",
        size,
        prepare,
        command=["units", model, "--corpus", corpus, "--json", OUT],
        library=f"import probing; probing.explain_units({str(model)!r}, {str(corpus)!r})",
        request=request,
        steps=steps,
        result="#graph svg",
        lower_bound=partial(apart, _forward_pass, model, corpus),
    )


def _forward_pass(saved: Path, corpus: Path) -> float:
    from probing.sources.io.files import File
    from probing.sources.textcnn.storage import load
    from probing_data.corpus import read_corpus

    model, sentences = load(File(saved)), read_corpus(corpus).sentences
    started = time.perf_counter()
    model.predict(sentences)
    return time.perf_counter() - started
