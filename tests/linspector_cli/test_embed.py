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


def test_sentences_and_words_in_sentences_are_embedded(linspector, tmp_path):
    (model := tmp_path / "en.vec").write_text("the 1 0\ncat 0 4\nsat 2 2\n, 1 1\n")
    texts = ["the cat, sat", "cat, the dog"]
    (lines := tmp_path / "lines.txt").write_text("\r\n".join(texts))
    (table := tmp_path / "table.csv").write_text("sentence,index\nthe cat,1\nthe cat sat,2\n")
    assert (
        linspector("embed", model, "--sentences", lines, "--out", tmp_path / "a.npz").returncode
        == 0
    )
    assert linspector("embed", model, "--words", table, "--out", tmp_path / "b.npz").returncode == 0
    means = [[1, 1.75], [2 / 3, 5 / 3]]
    np.testing.assert_allclose(np.load(tmp_path / "a.npz")["vectors"], means)
    np.testing.assert_allclose(
        probing.embed(tmp_path / "a.npz", texts, sentences=True)["vectors"], means
    )
    in_context = np.load(tmp_path / "b.npz")
    assert in_context["vectors"].tolist() == [[0, 4], [2, 2]]
    assert (in_context["words"].tolist(), in_context["indices"].tolist()) == (
        ["cat", "sat"],
        [1, 2],
    )
    assert "either --words or" in linspector("embed", model, "--out", tmp_path / "c.npz").stderr
