"""All layers of a large model on several tasks: on all cores, and on a GPU if there is one.

The states are made up, and as many and as wide as those of a model with 8 billion parameters.
"""

import time

import numpy as np
import torch

from benchmarks.arguments import benchmark_parser
from probing.pipeline.evaluate import score_probe
from probing.probes.trainer import Trainer
from probing_data.cores import cores
from tests.probing.made_up import like_states, numbered

SIZES = (7000, 2000, 1000)


def made_up(layers, width, tasks):
    """A layer is the states with noise, and a task their labels with more and more mistakes."""
    states, labels = like_states(sum(SIZES), width, signal=4)
    generator = np.random.default_rng(0)
    noise = generator.standard_normal(states.shape, np.float32)
    vectors = {str(n): states + np.roll(noise, n, axis=0) * (n / layers) for n in range(layers)}
    wrong = (generator.random(len(labels)) < 0.02 * task for task in range(tasks))
    return vectors, [numbered(np.where(each, np.roll(labels, 1), labels), SIZES) for each in wrong]


def fit_and_score(vectors, tasks, trainer):
    """As a run does it. The seconds, and each probe's strength and accuracy."""
    widths = {layer: each.shape[1] for layer, each in vectors.items()}
    found = np.ones(sum(SIZES), bool)

    def work(batch):
        number, layers = batch
        task, results = tasks[number], {}
        probes = trainer.fit_all([vectors[layer] for layer in layers], task)
        for layer, probe in zip(layers, probes, strict=True):
            score = score_probe(probe, vectors[layer], found, task, layer="", checkpoint="", seed=0)
            results[number, layer] = probe.l2, score.value
        return results

    started, results = time.perf_counter(), {}
    batches = [(n, each) for n, task in enumerate(tasks) for each in trainer.batches(widths, task)]
    for done in trainer.each(work, batches):
        results |= done
    return time.perf_counter() - started, np.array([results[key] for key in sorted(results)])


def main():
    parser = benchmark_parser(__doc__)
    parser.add_argument("--layers", type=int, default=33)
    parser.add_argument("--width", type=int, default=4096)
    parser.add_argument("--tasks", type=int, default=11)
    given = parser.parse_args()
    vectors, tasks = made_up(given.layers, given.width, given.tasks)
    seconds, expected = fit_and_score(vectors, tasks, Trainer("converged", 0))
    print(f"{len(expected)} probes on {cores()} cores: {seconds:.1f} s")
    if torch.cuda.is_available():
        seconds, results = fit_and_score(vectors, tasks, Trainer("converged", 0, "cuda"))
        strengths, accuracies = (results != expected).sum(axis=0)
        print(
            f"On an {torch.cuda.get_device_name()}: {seconds:.1f} s. {strengths} strengths and "
            f"{accuracies} accuracies differ, by at most {abs(results - expected)[:, 1].max():.3f}."
        )


if __name__ == "__main__":
    main()
