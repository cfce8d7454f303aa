"""All layers of an AllenNLP tagger, beside one from real AllenNLP: `python -m benchmarks.allennlp`.

Real AllenNLP 2.10.1 trains the tagger, and is then fed a word at a time, as the 2019 system feeds
it. It is installed into .oracle/ on first use, which needs micromamba. The words are invented.
"""

import random
import tempfile
import time
from pathlib import Path

import numpy as np

import probing
from benchmarks.arguments import benchmark_parser
from benchmarks.measure import LINSPECTOR, median, print_timings, time_process
from tests.oracle.environments import python_with

WORDS = 55_000  # as many as the published German tasks have


def invent_words(count: int) -> list[str]:
    rng = random.Random(0)
    syllables = [
        start + vowel for start in "bdfghklmnrstz" for vowel in ("a", "en", "ie", "ü", "u")
    ]
    words: dict[str, None] = {}
    while len(words) < count:
        words["".join(rng.choices(syllables, k=rng.randint(2, 7)))] = None
    return list(words)


def main() -> None:
    parser = benchmark_parser(__doc__)
    parser.add_argument("--words", type=int, default=WORDS)
    given = parser.parse_args()
    real = (python_with("2.10.1"), "-m", "tests.oracle.word_by_word")
    with tempfile.TemporaryDirectory() as scratch:
        archive, listed, out = (
            Path(scratch, n) for n in ("run/model.tar.gz", "words.txt", "o.npz")
        )
        words = invent_words(given.words)
        listed.write_text("\n".join(words), encoding="utf-8")
        time_process([*real, "train", scratch])
        layers = [layer.name for layer in probing.layers(archive)]
        ours = [*LINSPECTOR, "embed", archive, "--words", listed, "--out", out, "--device", "cpu"]
        ours += ["--layers", ",".join(layers)]
        runs = [time_process(ours) for _ in range(1 if given.once else 3)]
        timings = {
            f"linspector embed, {len(layers)} layers": median(runs),
            "real AllenNLP, 1 layer": time_process([*real, "embed", scratch]),
        }
        print_timings(f"{given.words:,} words, whole process", timings)

        started = time.perf_counter()
        vectors = probing.embed(
            archive, words, layers=layers, device="cpu", cache=False, on_notice=lambda _: None
        )
        seconds = time.perf_counter() - started
        theirs = np.load(Path(scratch, "theirs.npz"))
        print(
            f"Without start-up: {seconds:.2f} s and {theirs['seconds']:.2f} s, "
            f"{theirs['seconds'] / seconds:.1f} times as long. "
            f"Largest difference: {np.abs(vectors['encoder'] - theirs['encoder']).max():.1e}."
        )


if __name__ == "__main__":
    main()
