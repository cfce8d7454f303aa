"""A sweep over all layers against a forward hook, both in float32 and with the model loaded."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import transformers

from benchmarks.arguments import benchmark_parser
from benchmarks.baselines import SHARED
from benchmarks.baselines.intervene import sweep as by_hook
from probing.causal.directions import Directions
from probing.causal.material import read_material
from probing.causal.selection import choose_pairs
from probing.causal.spec import InterventionSpec
from probing.sources import open_source
from probing.sources.transformer.interventions.sweep import Intervener

# The model, its class, its blocks, its head, its treebank, and the pairs to take.
CASES = {
    "decoder": ("openai-community/gpt2", "CausalLM", "transformer.h", "lm_head", "en_ewt", 30),
    "masked": (
        "google-bert/bert-base-multilingual-cased",
        "MaskedLM",
        "bert.encoder.layer",
        "cls",
        "de_gsd",
        6,
    ),
}


def timed(work: Callable[[], Any]) -> tuple[Any, float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, time.perf_counter() - wall, time.process_time() - cpu


def compare(kind: str, pairs: int | None) -> None:
    name, head_class, blocks, head, treebank, usual = CASES[kind]
    files = sorted((SHARED / "data/corpora/ud").glob(f"{treebank}-*.conllu"))
    # Any direction costs the same, so none is learned.
    direction = np.full((1, 768), 0.1, np.float32) * np.resize(np.float32([1, -1]), 768)
    spec = InterventionSpec(
        model=name, pairs=files, direction=direction, max_pairs=pairs or usual, device="cpu"
    )
    with ExitStack() as cleanup:
        source = open_source(name, spec.model_options, cleanup)
        ours = vars(cleanup.enter_context(source.session_with_head()))["language_model"]
        questions = [each.question for each in choose_pairs(ours, read_material(spec), [], spec)[0]]
        layers = list(range(len(source.layers)))
        weights = np.ones((len(questions), 1), np.float32)
        shifts = Directions(weights, dict.fromkeys(layers, direction), seed=0)
        sweep, wall, cpu = timed(lambda: Intervener(ours, questions).sweep(layers, shifts))
    print(f"{name}, {len(questions)} pairs, {len(layers)} layers, 2 directions")
    print(f"  Linspector, with its trial: {wall:.1f} s, {cpu:.1f} s of CPU")

    model = getattr(transformers, f"AutoModelFor{head_class}").from_pretrained(name)
    model.config.use_cache = False
    parts = model.get_submodule(blocks), model.get_submodule(head)
    for title, whole_head in [("full passes", True), ("the head only where it is read", False)]:
        work = partial(by_hook, model, *parts, questions, shifts, layers, whole_head=whole_head)
        after, their_wall, their_cpu = timed(work)
        gap = np.abs(after - np.stack(list(sweep.after.values()))).max()
        print(
            f"  A hook, {title}: {their_wall:.1f} s ({their_wall / wall:.1f}×), {their_cpu:.1f} s "
            f"of CPU ({their_cpu / cpu:.1f}×). Log-odds differ by at most {gap:.1e}."
        )


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("--only", choices=CASES)
    parser.add_argument("--pairs", type=int)
    given = parser.parse_args()
    transformers.logging.disable_progress_bar()
    for kind in [given.only] if given.only else CASES:
        compare(kind, given.pairs)


if __name__ == "__main__":
    main()
