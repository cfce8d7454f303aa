"""Every layer of mBERT, German case and pos, beside a script: `python -m benchmarks.transformer`.

The script runs padded batches of words sorted by length, and fits scikit-learn's logistic
regression. Both get the published tasks and the model from the cache, which the first lines fill.
`--memory` runs all German tasks instead, for the peak. `--model` takes another Hub name.
"""

import argparse
import json
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np

from benchmarks.measure import LINSPECTOR, print_timings, time_process
from probing_data import load_tasks

MODEL = "google-bert/bert-base-multilingual-cased"
TASKS = "case,pos"
PEER_BATCH = 64


def peer(name: str, out: Path) -> None:
    import torch
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler
    from transformers import AutoModel, AutoTokenizer

    warnings.simplefilter("ignore")  # scikit-learn stops before it converges
    _, tasks = load_tasks("de", TASKS, suite="published")
    used = {
        word for task in tasks for split in (task.train, task.test) for word in split.columns[0]
    }
    words = sorted(sorted(used), key=len)
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    model = AutoModel.from_pretrained(name)
    means = []
    for start in range(0, len(words), PEER_BATCH):
        chunk = words[start : start + PEER_BATCH]
        inputs = tokenizer(
            chunk, padding=True, return_special_tokens_mask=True, return_tensors="pt"
        )
        own = 1.0 - inputs.pop("special_tokens_mask")
        weights = own / own.sum(1, keepdim=True).clamp(min=1)
        with torch.inference_mode():
            states = model(**inputs, output_hidden_states=True).hidden_states
            means.append([torch.einsum("wp,wpd->wd", weights, state).numpy() for state in states])
    row = {word: number for number, word in enumerate(words)}
    scores = []
    for number, parts in enumerate(zip(*means, strict=True)):
        vectors = np.concatenate(parts)
        for task in tasks:
            train, test = (vectors[[row[w] for w in s.columns[0]]] for s in (task.train, task.test))
            scaler = StandardScaler().fit(train)
            fitted = LogisticRegression().fit(scaler.transform(train), task.train.labels)
            accuracy = fitted.score(scaler.transform(test), task.test.labels)
            scores.append({"task": task.id, "layer": f"hidden.{number}", "accuracy": accuracy})
    out.write_text(json.dumps({"scores": scores}))


def accuracies(path: Path) -> np.ndarray:
    scores = json.loads(path.read_bytes())["scores"]
    scores.sort(key=lambda score: (score["task"], score["layer"]))
    return np.array([score["accuracy"] for score in scores])


def main(name: str, memory: bool, scratch: Path) -> None:
    load_tasks("de", None if memory else TASKS, suite="published")
    (words := scratch / "words.txt").write_text("Haus")
    time_process([*LINSPECTOR, "embed", name, "--words", words, "--out", scratch / "warm.npz"])
    ours = [*LINSPECTOR, "probe", name, "--language", "de", "--device", "cpu"]
    if memory:
        print_timings(f"{name}, all German tasks", {"linspector probe": time_process(ours)})
        return

    auto, exact, theirs = (scratch / f"{run}.json" for run in ("auto", "exact", "theirs"))
    ours += ["--tasks", TASKS]
    timing = time_process([*ours, "--json", auto])
    precision = json.loads(auto.read_bytes())["precision"]
    timings = {f"linspector probe, {precision}": timing}
    if precision != "float32":
        command = [*ours, "--precision", "float32", "--json", exact]
        timings["linspector probe, float32"] = time_process(command)
    script = [sys.executable, "-m", __spec__.name, "--model", name, "--peer", theirs]
    timings["transformers and scikit-learn"] = time_process(script)
    print_timings(f"{name}, German {TASKS}", timings)
    print(f"Mean accuracy: {accuracies(auto).mean():.3f}, script {accuracies(theirs).mean():.3f}.")
    if exact.exists():
        moved = np.abs(accuracies(auto) - accuracies(exact)).max()
        print(f"{precision} moves an accuracy by at most {moved:.3f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--peer", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        peer(arguments.model, arguments.peer)
    else:
        with tempfile.TemporaryDirectory() as folder:
            main(arguments.model, arguments.memory, Path(folder))
