import numpy as np

import probing


def test_what_embed_wrote_scores_as_the_model_does_whatever_lies_beside_it(linspector, tmp_path):
    rng = np.random.default_rng(0)
    words = [f"word{number}" for number in range(200)]
    vectors = rng.normal(size=(200, 4)) + 3 * (np.arange(200) % 2)[:, None]
    rows = [f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors, strict=True)]
    (model := tmp_path / "de.vec").write_text("".join(rows[20:]))
    (task := tmp_path / "task.tsv").write_text(
        "".join(f"{word}\t{'ab'[row % 2]}\n" for row, word in enumerate(words))
    )
    (listed := tmp_path / "asked").write_text("\n".join(rng.permutation(words)))
    assert (
        linspector("embed", model, "--words", listed, "--out", tmp_path / "a.npz").returncode == 0
    )
    listed.write_text("\n".join(words))
    ours, saved = (
        probing.probe(each, "de", task_dirs=[task]) for each in (model, tmp_path / "a.npz")
    )
    assert saved.scores == ours.scores
    assert saved.scores[0].coverage < 1
    assert saved.checkpoints[0].vectors_checksum == ours.checkpoints[0].vectors_checksum
