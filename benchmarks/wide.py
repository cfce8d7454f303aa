"""One probe on a wide layer, with its L2 search, beside one default fit of scikit-learn.

Both get one thread, and CPU seconds are given.
"""

import argparse
import time
import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import probing
from probing.metrics import value_on_test
from probing.probes import converged
from probing.probes.examples import encode_tasks
from probing.probes.linear import features_of
from probing_data import load_tasks
from tests.probing.made_up import like_states, numbered

SIZES = (7000, 2000, 1000)
WIDTH = 4096


def made_up():
    vectors, labels = like_states(sum(SIZES), WIDTH)
    return vectors, numbered(labels, SIZES)


def gpt2():
    """Its first layers side by side have real outlier dimensions."""
    words, (task,) = encode_tasks(load_tasks("de", "case", suite="bundled")[1])
    layers = [f"hidden.{number}" for number in range(1, 7)]
    states = probing.embed("gpt2", words, layers=layers, precision="auto")
    return np.hstack([states[layer] for layer in layers])[:, :WIDTH].copy(), task


def cpu_seconds(work):
    """The least of three times, and the result."""
    times = []
    for _ in range(3):
        started, result = time.process_time(), work()
        times.append(time.process_time() - started)
    return min(times), result


def compare(name, vectors, task):
    train, test = (features_of(vectors, split) for split in (task.train, task.test))

    def default_fit():
        scaler = StandardScaler()
        return scaler, LogisticRegression().fit(scaler.fit_transform(train), task.train.labels)

    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        ours, probe = cpu_seconds(lambda: converged.fit(vectors, task, 0))
        theirs, (scaler, fitted) = cpu_seconds(default_fit)
    print(
        f"{name}, {len(train):,} × {train.shape[1]:,}: ours {ours:.2f} s (l2 {probe.l2:g}, "
        f"accuracy {value_on_test(probe, vectors, task):.3f}); scikit-learn {theirs:.2f} s "
        f"({fitted.n_iter_[0]} of 100 steps, accuracy "
        f"{fitted.score(scaler.transform(test), task.test.labels):.3f}); {theirs / ours:.1f}×"
    )


def main():
    inputs = {"made-up": made_up, "gpt2": gpt2}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=inputs, default=list(inputs))
    for name in parser.parse_args().only:
        compare(name, *inputs[name]())


if __name__ == "__main__":
    main()
