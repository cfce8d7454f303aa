"""Probing static vectors: `python -m benchmarks.baselines.vectors BASELINE FILE TASKS`.

`gensim` loads the whole file. `streaming` parses only the rows that the tasks need. Both fit
scikit-learn's logistic regression with its defaults, so with no search for the L2 strength.
`torch` streams too, and trains as the paper did.
"""

import sys
import warnings
from pathlib import Path

import numpy as np


def read_split(folder, split):
    lines = (folder / f"{split}.txt").read_text(encoding="utf-8").split("\n")
    return [line.split("\t") for line in lines if line]


def load_all(path, spellings):
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(path)


def load_needed(path, spellings):
    needed = {spelling.encode() for spelling in spellings}
    with Path(path).open("rb", buffering=1 << 20) as file:
        rows = (line.split() for line in file if line[: line.find(b" ")] in needed)
        return {row[0].decode(): np.array(row[1:], dtype=np.float32) for row in rows}


def with_scikit_learn(train, dev, test):
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    (features, labels), (test_features, test_labels) = train(), test()
    scaler = StandardScaler().fit(features)
    probe = LogisticRegression().fit(scaler.transform(features), labels)
    return probe.score(scaler.transform(test_features), test_labels)


def with_torch(*splits):
    import torch

    train, dev, test = ([torch.from_numpy(array) for array in split()] for split in splits)
    layer = torch.nn.Linear(train[0].shape[1], int(train[1].max()) + 1)
    optimiser = torch.optim.Adam(layer.parameters())
    history = []
    for epoch in range(20):
        for batch in torch.randperm(len(train[1])).split(16):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(layer(train[0][batch]), train[1][batch]).backward()
            torch.nn.utils.clip_grad_value_(layer.parameters(), 0.5)
            optimiser.step()
        history.append([(layer(x).argmax(1) == y).float().mean().item() for x, y in (dev, test)])
        best = int(np.argmax([accuracies[0] for accuracies in history]))
        if epoch - best >= 5:
            break
    return history[best][1]


def main(baseline, path, tasks):
    warnings.simplefilter("ignore")
    folders = sorted(Path(tasks).iterdir())
    splits = [[read_split(each, name) for name in ("train", "dev", "test")] for each in folders]
    used = (0, 1, 2) if baseline == "torch" else (0, 2)
    words = {word for task in splits for n in used for row in task[n] for word in row[:-1]}
    spellings = words | {word.lower() for word in words}
    table = (load_all if baseline == "gensim" else load_needed)(path, spellings)
    known = {w: table[key] for w in words for key in (w.lower(), w) if key in table}
    zero = np.zeros_like(next(iter(known.values())))
    for folder, task in zip(folders, splits, strict=True):
        classes = {label: n for n, label in enumerate({row[-1] for row in task[0]})}

        def arrays(rows, classes=classes):
            features = np.array([[known.get(word, zero) for word in row[:-1]] for row in rows])
            return features.reshape(len(rows), -1), np.array([classes.get(r[-1], -1) for r in rows])

        fit = with_torch if baseline == "torch" else with_scikit_learn
        print(folder.name, fit(*(lambda rows=rows: arrays(rows) for rows in task)))


if __name__ == "__main__":
    main(*sys.argv[1:])
