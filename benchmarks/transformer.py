"""Every layer of mBERT, German case and pos, beside a script: `python -m benchmarks.transformer`.

The script runs padded batches of words sorted by length, and fits scikit-learn's logistic
regression on one BLAS thread, which is quicker than two.
Both get the tasks and the model from the cache, which the first lines fill.
`--memory` runs all tasks instead, for the peak. Other options choose the model and the tasks.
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
PEER_BATCH = 64


def peer(name: str, choice: dict[str, str], out: Path) -> None:
    import torch
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler
    from transformers import AutoModel, AutoTokenizer

    warnings.simplefilter("ignore")  # scikit-learn stops before it converges
    _, tasks = load_tasks(**choice)
    used = {
        word for task in tasks for split in (task.train, task.test) for word in split.columns[0]
    }
    places = {word: (word, 0) if isinstance(word, str) else word for word in used}
    words = sorted(sorted(used), key=lambda word: len(places[word][0]))
    tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    model = AutoModel.from_pretrained(name)
    means = []
    for start in range(0, len(words), PEER_BATCH):
        chunk = [places[word] for word in words[start : start + PEER_BATCH]]
        sentences = [sentence.split(" ") for sentence, _ in chunk]
        inputs = tokenizer(
            sentences, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        own = torch.tensor(
            [[word == at for word in inputs.word_ids(row)] for row, (_, at) in enumerate(chunk)]
        )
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


def main(name: str, choice: dict[str, str], memory: bool, scratch: Path) -> None:
    choice |= {"tasks": ""} if memory else {}
    load_tasks(**choice)
    options = [word for key, value in choice.items() for word in (f"--{key}", value)]
    title = ", ".join([name, *filter(None, choice.values())])
    (words := scratch / "words.txt").write_text("Haus")
    time_process([*LINSPECTOR, "embed", name, "--words", words, "--out", scratch / "warm.npz"])
    ours = [*LINSPECTOR, "probe", name, *options, "--device", "cpu"]
    if memory:
        print_timings(title, {"linspector probe": time_process(ours)})
        return

    auto, exact, theirs = (scratch / f"{run}.json" for run in ("auto", "exact", "theirs"))
    timing = time_process([*ours, "--json", auto])
    precision = json.loads(auto.read_bytes())["precision"]
    timings = {f"linspector probe, {precision}": timing}
    if precision != "float32":
        command = [*ours, "--precision", "float32", "--json", exact]
        timings["linspector probe, float32"] = time_process(command)
    script = [sys.executable, "-m", __spec__.name, "--model", name, *options, "--peer", theirs]
    timings["transformers and scikit-learn"] = time_process(script, {"OPENBLAS_NUM_THREADS": "1"})
    print_timings(title, timings)
    print(f"Mean accuracy: {accuracies(auto).mean():.3f}, script {accuracies(theirs).mean():.3f}.")
    if exact.exists():
        moved = np.abs(accuracies(auto) - accuracies(exact)).max()
        print(f"{precision} moves an accuracy by at most {moved:.3f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--language", default="de")
    parser.add_argument("--suite", default="published")
    parser.add_argument("--tasks", default="case,pos")
    parser.add_argument("--memory", action="store_true")
    parser.add_argument("--peer", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    choice = {key: getattr(arguments, key) for key in ("language", "suite", "tasks")}
    if arguments.peer:
        peer(arguments.model, choice, arguments.peer)
    else:
        with tempfile.TemporaryDirectory() as folder:
            main(arguments.model, choice, arguments.memory, Path(folder))
