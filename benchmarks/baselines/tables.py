"""A user's own data: `python -m benchmarks.baselines.tables WORK FILE…`.

Each probe is one scikit-learn fit with its defaults, so with no search for the L2 strength, no
interval and no baseline scores. Nothing is checked.
"""

import json
import sys
import warnings
from itertools import chain

import numpy as np

from benchmarks.baselines.vectors import load_needed


def fit(features, labels):
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    train, test, known, hidden = train_test_split(features, labels, train_size=0.7, test_size=0.1)
    probe = Ridge() if labels.dtype.kind == "f" else LogisticRegression()
    print(make_pipeline(StandardScaler(), probe).fit(train, known).score(test, hidden))


def look_up(path, words):
    import pandas as pd

    codes, distinct = pd.factorize(np.array(words, object))
    found = load_needed(path, distinct)
    zero = np.zeros_like(next(iter(found.values())))
    return np.array([found.get(word, zero) for word in distinct]), codes


def pooled(path, texts):
    from scipy.sparse import csr_array

    sentences = [text.split() for text in texts]
    vectors, codes = look_up(path, list(chain.from_iterable(sentences)))
    lengths = np.array(list(map(len, sentences)))
    shares = np.repeat(1 / lengths, lengths).astype(np.float32)
    return csr_array((shares, codes, np.append(0, lengths.cumsum()))) @ vectors


def read(path):
    import pandas as pd

    return pd.read_csv(path, na_filter=False)


def sentences(vectors, path):
    table = read(path)
    fit(pooled(vectors, table.text.tolist()), table.label.to_numpy())


def syntax(vectors, path):
    table = read(path)
    rows = zip(table.sentence.str.split(), table["index"], table["head"], strict=True)
    matrix, codes = look_up(vectors, [words[at] for words, *pair in rows for at in pair])
    fit(matrix[codes].reshape(len(table), -1), table.label.to_numpy())


def arrays(path):
    layers = dict(np.load(path))
    labels = layers.pop("labels")
    for features in layers.values():
        fit(features, labels)


def predict(probe, vectors, path, out):
    from safetensors import safe_open

    with safe_open(probe, "numpy") as file:
        weights, bias = file.get_tensor("weights"), file.get_tensor("bias")
        labels = np.array(json.loads(file.metadata()["labels"]))
    table = read(path)
    logits = pooled(vectors, table.text.tolist()) @ weights.T + bias
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    table["label"] = labels[logits.argmax(axis=1)]
    table[labels] = odds / odds.sum(axis=1, keepdims=True)
    table.to_json(out, orient="records", force_ascii=False)


def split(path):
    """Each class in proportion, with no text in two splits."""
    table = read(path)
    texts = table.text.str.normalize("NFC").str.lower()
    shuffled = table[~texts.duplicated()].sample(frac=1, random_state=0)
    by_class = shuffled.groupby("label").label
    place = by_class.cumcount() / by_class.transform("size")
    print([len(part) for _, part in shuffled.groupby(np.digitize(place, [0.7, 0.9]))])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    works = {each.__name__: each for each in (sentences, syntax, arrays, predict, split)}
    works[sys.argv[1]](*sys.argv[2:])
