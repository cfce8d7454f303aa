"""A report that is hard to lay out: long names, many epochs, every baseline and analysis."""

from dataclasses import replace

import numpy as np

import probing
from probing.schema import BASELINE_NAMES, FINAL
from probing.sources.base import Extraction, Layer, UnloadedSource
from probing_data.task import word_of

LAYERS = [
    f"text_field_embedder.token_embedder_{part}._encoder.forward_layer_0.state_projection"
    for part in ("characters", "elmo", "tokens")
]
TASKS = [f"agreement_of_the_possessed_noun_in_{part}_clauses_v2" for part in ("main", "relative")]
LABELS = [f"Possession by the {n} person, plural, formal and inclusive" for n in ("1st", "2nd")]
EPOCHS = [f"training_run_2/model_state_epoch_{number}.safetensors" for number in range(12)]


class Source(UnloadedSource):
    """Both tasks ask whether a word's number is even, which the higher layers hold better."""

    format = "made up"
    name = "a_model_with_a_very_long_name_that_has_no_space_or_hyphen_in_it_at_all.tar.gz"
    layers = tuple(Layer(name, 4) for name in LAYERS)

    def embed(self, targets, layers, progress):
        numbers = np.array([int(word_of(target)[1:]) for target in targets])
        noise = np.random.default_rng(0).standard_normal((300, 4), np.float32)[numbers]
        even = np.float32(numbers % 2)[:, None]
        vectors = {name: noise + even * LAYERS.index(name) for name in layers}
        return Extraction(vectors, numbers > 5)


def crowded_report(folder):
    rng = np.random.default_rng(0)
    for task, row in zip(TASKS, ("w{0}\tw{1}", "a w{0} of w{1}\t1"), strict=True):
        (folder / task).mkdir()
        for split in ("train", "dev", "test"):
            pairs = rng.integers(300, size=(200, 2))
            rows = (f"{row.format(*pair)}\t{LABELS[pair[0] % 2]}\n" for pair in pairs)
            (folder / task / f"{split}.txt").write_text("".join(rows))
    report = probing.probe(Source(), "Toy", task_dirs=[folder], analyses="all")
    finals = [
        each.with_figures(**{name: 0.5 for name in BASELINE_NAMES if not each.figures.get(name)})
        for each in report.scores
    ]
    (final,) = report.checkpoints
    earlier = [replace(final, name=name, fingerprint=name) for name in EPOCHS]
    scores = [replace(each, checkpoint=name) for name in (*EPOCHS, FINAL) for each in finals]
    analyses = ("random-weights", "mdl", "control", "pair-features", "erasure")
    return replace(
        report, scores=tuple(scores), checkpoints=(*earlier, final), analyses=analyses, notices=()
    )
