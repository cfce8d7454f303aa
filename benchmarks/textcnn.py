"""Training beside a padded PyTorch loop, the analysis beside a forward pass, and its memory.

    python -m benchmarks.textcnn [--corpus TREC/train.label --test TREC/test.label] [--epochs N]

Without a corpus, one with TREC's size, lengths and vocabulary is generated.
"""

import argparse
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import LINSPECTOR, print_timings, time_process
from linspector_cli.terminal import print_table

ROWS, TEST_ROWS, LABELS, WORDS = 5452, 500, 6, 14_000


def generate(path: Path, rows: int, seed: int) -> Path:
    chance = random.Random(seed)
    lengths = [min(37, 3 + round(chance.gammavariate(4, 1.8))) for _ in range(rows)]
    weights = [1 / (rank + 0.5) ** 1.03 for rank in range(WORDS)]
    words = iter(chance.choices([f"w{rank}" for rank in range(WORDS)], weights, k=sum(lengths)))
    lines = []
    for length in lengths:
        label = chance.randrange(LABELS)
        sentence = [next(words) for _ in range(length)]
        sentence[chance.randrange(3)] = f"cue{label}x{chance.randrange(30)}"
        lines.append(f"{label} {' '.join(sentence)}\n")
    path.write_text("".join(lines))
    return path


def tenfold(corpus: Path, path: Path) -> Path:
    """The copies have their words shuffled, so that they bring new n-grams."""
    chance = random.Random(0)
    rows = [line.split() for line in corpus.read_bytes().splitlines() if line]
    rows += [[label, *chance.sample(words, len(words))] for label, *words in rows * 9]
    path.write_bytes(b"\n".join(map(b" ".join, rows)))
    return path


def whole_commands(corpus: Path, test: Path, epochs: int, model: Path) -> None:
    train = (*LINSPECTOR, "textcnn", "train", corpus, "--test", test, "--out", model)
    peer = (sys.executable, "-m", "benchmarks.textcnn_peer", corpus, str(epochs))
    trainings = {
        "linspector textcnn train": time_process((*train, f"--epochs={epochs}", "--patience=200")),
        "padded PyTorch": time_process(peer),
    }
    print_timings(f"training {epochs} epochs, whole process", trainings)
    units = (*LINSPECTOR, "units", model, "--test", test, "--json", model.with_suffix(".json"))
    larger = tenfold(corpus, model.with_name("tenfold.txt"))
    analyses = {
        "the corpus": time_process((*units, "--corpus", corpus)),
        "ten times as large": time_process((*units, "--corpus", larger)),
    }
    print_timings("linspector units, whole process", analyses)


def without_imports(corpus: Path, test: Path, epochs: int, saved: Path) -> None:
    """Comes last, because a child process would inherit this one's peak memory."""
    from benchmarks import textcnn_peer as peer
    from probing.sources.files import File
    from probing.textcnn.storage import load
    from probing.textcnn.training import train_textcnn
    from probing.units.explain import explain_units
    from probing_data.corpus import read_corpus

    peer.train(test, 1)  # torch imports much on its first step
    trainings = {
        "train_textcnn": lambda: train_textcnn(corpus, test, epochs=epochs, patience=200),
        "padded PyTorch": lambda: peer.train(corpus, epochs),
    }
    print_calls(f"training {epochs} epochs, after imports", trainings, repeats=1)
    model, rows, tested = load(File(saved)), read_corpus(corpus), read_corpus(test)
    padded, sentences, _ = peer.read(corpus)
    passes = {
        "our forward pass": lambda: model.predict(rows.sentences),
        "padded PyTorch's forward pass": lambda: peer.predict(padded, sentences),
        "the whole analysis": lambda: explain_units(model, rows, test=tested).to_dict(),
    }
    print_calls("over the corpus, after imports", passes, repeats=3)


def print_calls(title: str, calls: dict[str, Callable[[], object]], repeats: int) -> None:
    def timed(call: Callable[[], object]) -> tuple[float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        return time.perf_counter() - wall, time.process_time() - cpu

    times = {name: min(timed(call) for _ in range(repeats)) for name, call in calls.items()}
    first = next(iter(times.values()))[0]
    rows = [
        (name, f"{w:.2f}", f"{cpu:.2f}", f"{w / first:.2f}") for name, (w, cpu) in times.items()
    ]
    print()
    print_table((title, "wall s", "CPU s", "× first"), rows, text_columns=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="lines of a label and a sentence")
    parser.add_argument("--test", type=Path)
    parser.add_argument("--epochs", type=int, default=12)
    given = parser.parse_args()
    if bool(given.corpus) != bool(given.test):
        parser.error("give both --corpus and --test, or neither")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        corpus = given.corpus or generate(folder / "train.txt", ROWS, 0)
        test = given.test or generate(folder / "test.txt", TEST_ROWS, 1)
        for measure in (whole_commands, without_imports):
            measure(corpus, test, given.epochs, folder / "model.safetensors")


if __name__ == "__main__":
    main()
