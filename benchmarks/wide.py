"""Fitting on a layer of 4,096 dimensions, beside one default fit of scikit-learn.

Ours includes the search for the L2 strength. Both get one thread, and CPU seconds are given.
"""

import time
import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import probing
from benchmarks.arguments import benchmark_parser
from benchmarks.baselines import SHARED
from probing.analyses import mdl
from probing.analyses.leace import fit_leace
from probing.metrics import value_on_test
from probing.pipeline.evaluate import score_probe
from probing.probes.examples import encode_tasks
from probing.probes.linear import features_of
from probing.probes.trainer import Trainer
from probing_data import load_tasks
from tests.probing.made_up import like_states, numbered, with_numbers

SIZES = (7000, 2000, 1000)
WIDTH = 4096
MODELS = {"gpt2": "openai-community/gpt2", "mbert": "google-bert/bert-base-multilingual-cased"}
TRAINER = Trainer("converged", 0)


def made_up():
    vectors, labels = like_states(sum(SIZES), WIDTH)
    return vectors, numbered(labels, SIZES)


def real(model, task, folder):
    """Six layers side by side, which have real outlier dimensions."""
    suite = "published" if SHARED.exists() else "bundled"
    words, (encoded,) = encode_tasks(load_tasks("de", task, suite=suite)[1])
    if not (path := folder / f"{model}-de-{suite}-{task}.npy").exists():
        layers = [f"hidden.{number}" for number in range(1, 7)]
        states = probing.embed(MODELS[model], words, layers=layers, precision="auto", cache=False)
        np.save(path, np.hstack([states[layer] for layer in layers])[:, :WIDTH])
    return np.load(path), encoded


def cpu_seconds(work, repeats):
    """The least of its times, and the result."""
    times = []
    for _ in range(repeats):
        started, result = time.process_time(), work()
        times.append(time.process_time() - started)
    return min(times), result


def compare(name, vectors, task, repeats):
    train = features_of(vectors, task.train)
    default = make_pipeline(StandardScaler(), LogisticRegression() if task.has_classes else Ridge())
    ours, probe = cpu_seconds(lambda: TRAINER.fit(vectors, task), repeats)
    theirs, _ = cpu_seconds(lambda: default.fit(train, task.train.labels), repeats)
    line = f"{name}, {len(train):,} × {train.shape[1]:,}: ours {ours:.2f} s (l2 {probe.l2:g}, "
    line += f"score {value_on_test(probe, vectors, task):.3f}); scikit-learn {theirs:.2f} s"
    if task.has_classes:
        accuracy = default.score(features_of(vectors, task.test), task.test.labels)
        line += f" ({default[-1].n_iter_[0]} of 100 steps, score {accuracy:.3f})"
        search, l2 = cpu_seconds(lambda: scikit_learn_search(vectors, task), 1)
        line += f", its search {search:.2f} s (l2 {l2:g}; {search / ours:.1f}×)"
    print(f"{line}; {theirs / ours:.1f}×", flush=True)


def scikit_learn_search(vectors, task):
    """Warm starts and its default tolerance, until the development loss rises."""
    scaler, model = StandardScaler(), LogisticRegression(warm_start=True)
    train = scaler.fit_transform(features_of(vectors, task.train))
    dev, best = scaler.transform(features_of(vectors, task.dev)), (np.inf, None)
    for l2 in 10.0 ** np.arange(1, -6, -1):
        model.set_params(C=1 / (l2 * len(train))).fit(train, task.train.labels)
        loss = -model.predict_log_proba(dev)[np.arange(len(dev)), task.dev.labels].mean()
        if loss > best[0]:
            break
        best = loss, l2
    return best[1]


def analyses(name, vectors, task):
    found, probe = np.ones(len(vectors), bool), TRAINER.fit(vectors, task)
    score = score_probe(probe, vectors, found, task, layer="", checkpoint="", seed=0)
    seconds, (score,) = cpu_seconds(lambda: mdl.measure([score], [vectors], task, TRAINER), 1)
    print(f"{name}, description length: {seconds:.2f} s ({score.mdl.kbits:.2f} kbits)")
    seconds, leace = cpu_seconds(lambda: fit_leace(vectors, task), 1)
    erased = leace.erased(vectors.copy())
    after = value_on_test(TRAINER.fit(erased, task), erased, task)
    print(f"{name}, eraser: {seconds:.2f} s (then {after:.3f}, majority {score.majority:.3f})")


def main():
    given = benchmark_parser(__doc__).parse_args()
    repeats, inputs = 1 if given.once else 3, {"made up": made_up()}
    inputs["made up, numbers"] = inputs["made up"][0], with_numbers(inputs["made up"][1])
    for model, task in (("mbert", "case"), ("gpt2", "case"), ("gpt2", "odd-feature")):
        inputs[f"{model} {task}"] = real(model, task, given.inputs)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for name, (vectors, task) in inputs.items():
            compare(name, vectors, task, repeats)
        analyses("gpt2 case", *inputs["gpt2 case"])


if __name__ == "__main__":
    main()
