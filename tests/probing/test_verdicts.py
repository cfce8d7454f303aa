"""What a summary says must survive a sceptic."""

import tarfile
import zlib
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import entropy
from statsmodels.stats.proportion import confint_proportions_2indep

import probing
from probing.results.verdicts import Grade, grade, lead_over
from probing.schema import Notice
from probing.sources.base import Extraction, Layer, UnloadedSource
from probing_data import load_tasks
from probing_data.task import word_of
from tests.probing.made_up import blobs, table_of, write_task
from tests.probing.sources.allennlp.samples import ARCHIVES, TAGGER, archive

SPLITS = {"train": 500, "dev": 200, "test": 300}
KINDS = ("word", "recurring word", "pair", "in a sentence")


def noise(words, width, seed=0):
    """A table, so that nothing but the word itself can be read off."""
    rng = np.random.default_rng([seed + 1, width])
    return dict(zip(words, rng.standard_normal((len(words), width), np.float32), strict=True))


def made_up_task(folder, kind, seed=0):
    """Each word has a label of its own, which nothing but memory can tell."""
    rng, words = np.random.default_rng(seed), [f"w{number}" for number in range(1000)]
    label_of = dict(zip(words, rng.choice(["a", "b", "c"], 1000, p=[0.5, 0.3, 0.2]), strict=True))
    unused = iter(words)

    def row():
        word = next(unused) if kind == "word" else words[rng.integers(200)]
        other = words[rng.integers(1000)]
        cells = {"pair": [word, other], "in a sentence": [f"{other} {word} end", "1"]}
        return "\t".join([*cells.get(kind, [word]), label_of[word]]) + "\n"

    folder.mkdir()
    for split, size in SPLITS.items():
        (folder / f"{split}.txt").write_text("".join(row() for _ in range(size)))
    return words


class Layers(UnloadedSource):
    format = "made up"
    name = "layers"

    def __init__(self, *tables):
        self.tables = {f"hidden.{number}": table for number, table in enumerate(tables)}
        self.layers = tuple(Layer(name, len(table["w0"])) for name, table in self.tables.items())

    def embed(self, targets, layers, progress):
        vectors = {name: np.array([self.tables[name][w] for w in targets]) for name in layers}
        return Extraction(vectors, np.ones(len(targets), bool))


def says(report, start):
    return [sentence for sentence in report.summary() if sentence.startswith(start)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("width", [50, 300, 1024, pytest.param(4096, marks=pytest.mark.slow)])
def test_noise_is_encoded_on_no_kind_of_task(tmp_path, kind, width):
    words = made_up_task(tmp_path / "t", kind, seed=width)
    report = probing.probe(noise(words, width), "de", task_dirs=[tmp_path / "t"])
    (score,) = report.scores
    assert not says(report, "Encoded")
    if kind != "word" and width > 200:  # the score alone would impress
        assert score.accuracy > score.majority + 0.25


@pytest.mark.slow
@pytest.mark.parametrize(
    ("suite", "tasks", "width"),
    [
        *((suite, None, width) for suite in ("published", "bundled") for width in (50, 500)),
        ("contextual", "case", 500),
        ("published", "shared-feature", 2048),
    ],
)
def test_noise_is_encoded_on_no_german_task(shared, suite, tasks, width):
    loaded = load_tasks("de", tasks, suite=suite)[1]
    words = {word_of(t) for task in loaded for s in task.splits for c in s.columns for t in c}
    report = probing.probe(noise(sorted(words), width), "de", suite=suite, tasks=tasks)
    assert len(report.scores) == len(loaded)
    assert not says(report, "Encoded")


def test_a_real_signal_is_encoded_well(tmp_path):
    labels = blobs()[1]
    task = write_task(tmp_path / "t", labels)
    report = probing.probe(table_of(np.eye(3)[labels]), "de", task_dirs=[task])
    assert report.summary() == ["Encoded well: t."]
    assert report.scores[0].word_lookup is None  # no test word is in training


def test_the_word_lookup_is_the_commonest_training_label(tmp_path):
    rng = np.random.default_rng(0)
    rows = {
        split: [
            (f"w{n}", "abb"[(n + (rng.random() < 0.2)) % 3]) for n in rng.integers(most, size=900)
        ]
        for split, most in (("train", 20), ("dev", 20), ("test", 30))
    }
    for split, own in rows.items():
        (tmp_path / f"{split}.txt").write_text("".join(f"{w}\t{label}\n" for w, label in own))
    seen = defaultdict(Counter)
    for word, label in rows["train"]:
        seen[word][label] += 1
    hits = [
        label == (seen[w].most_common(1)[0][0] if seen[w] else "b") for w, label in rows["test"]
    ]
    table = noise([f"w{n}" for n in range(30)], 4)
    assert probing.probe(table, "de", task_dirs=[tmp_path]).scores[0].word_lookup == np.mean(hits)


def test_compare_tells_width_from_knowledge(tmp_path):
    words = made_up_task(tmp_path / "t", "recurring word")
    labels = dict(line.split() for f in (tmp_path / "t").iterdir() for line in f.open())
    knowing = {w: [*v, *(labels.get(w) == x for x in "ab")] for w, v in noise(words, 28).items()}
    narrow, wide, informed = (
        probing.probe(table, "de", task_dirs=[tmp_path / "t"])
        for table in (noise(words, 10), noise(words, 400), knowing)
    )
    assert wide.scores[0].random_vectors > narrow.scores[0].random_vectors + 0.3
    comparison = probing.compare(narrow, wide, informed, names=["narrow", "wide", "informed"])
    assert [each.by_width for each in comparison.differences] == [True, False]
    first, second = comparison.summary()
    assert first.startswith("Against narrow, wide is ahead on t, but width alone gives that")
    assert second == "Against narrow, informed is better on t."
    assert "is behind on t, but width alone" in probing.compare(wide, narrow).summary()[0]


def test_spelling_counts_only_for_a_model_that_sees_it(tmp_path):
    task = write_task(tmp_path / "t", [row % 10 < 5 for row in range(500)])

    def last_digit(word):
        return [int(word[-1]) < 5, zlib.crc32(word.encode()) % 7]

    table = {f"w{row}": last_digit(f"w{row}") for row in range(500)}
    assert probing.probe(last_digit, "de", task_dirs=[task]).summary() == [
        "Not clearly better than the spelling baseline: t."
    ]
    assert probing.probe(table, "de", task_dirs=[task]).summary() == [
        "Encoded well: t.",
        "Spelling alone does at least as well on t.",
    ]
    first_digit = probing.probe(lambda word: [int(word[1])], "de", task_dirs=[task])
    assert first_digit.summary() == ["Worse than the spelling baseline: t."]


@pytest.fixture(scope="module")
def encoded(tmp_path_factory):
    vectors, labels = blobs()
    task = write_task(tmp_path_factory.mktemp("tasks") / "t", labels)
    return probing.probe(table_of(vectors), "de", task_dirs=[task])


@pytest.mark.parametrize(
    ("figure", "name"), [("control_value", "control-task"), ("random_weights", "random-weights")]
)
def test_a_control_that_was_asked_for_counts(encoded, figure, name):
    (score,) = encoded.scores
    assert grade(score, encoded) <= Grade.ENCODED_IN_PART
    report = replace(encoded, scores=(score.with_figures(**{figure: score.value - 0.01}),))
    assert report.summary() == [f"Not clearly better than the {name} baseline: t."]


def test_the_lead_over_a_baseline_is_newcombes_interval(encoded):
    (score,) = encoded.scores
    expected = confint_proportions_2indep(score.value * 100, 100, 61, 100, method="newcomb")
    assert lead_over(0.61, score, encoded) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("good", "best", "sentence"),
    [
        ("11111", "01234", "No layer clearly differs from the best on t: the lowest, hidden.0,"),
        ("01110", "123", "cannot tell from it. t: hidden.1 to hidden.3."),
        ("10010", "03", "The lowest layer, hidden.0, already does as well as the best on t."),
    ],
)
def test_the_best_layers_are_those_that_a_paired_test_cannot_tell_apart(
    tmp_path, good, best, sentence
):
    (vectors, labels), rng = blobs(), np.random.default_rng(1)
    tables = [
        table_of(vectors * int(bit) + 0.3 * rng.standard_normal(vectors.shape, np.float32))
        for bit in good
    ]
    report = probing.probe(Layers(*tables), "de", task_dirs=[write_task(tmp_path / "t", labels)])
    assert len({score.accuracy for score in report.scores}) > 2
    assert report.best_layers == {"t": tuple(f"hidden.{number}" for number in best)}
    assert sentence in " ".join(report.summary())


def test_useless_vectors_do_not_compress_an_unbalanced_task(tmp_path):
    labels = np.random.default_rng(0).random(500) < 0.06
    task = write_task(tmp_path / "t", labels)
    report = probing.probe(table_of(blobs(seed=5)[0]), "de", task_dirs=[task], analyses="mdl")
    mdl, bits = report.scores[0].mdl, 300 * entropy(np.bincount(labels[:300]), base=2)
    assert mdl.entropy_compression == pytest.approx(bits / (1000 * mdl.kbits))
    assert mdl.entropy_compression < 1 < 2 < mdl.compression


def test_coverage_is_blamed_only_where_known_rows_do_better(tmp_path):
    vectors, labels = blobs(classes=2)
    task, table = write_task(tmp_path / "t", labels), table_of(vectors)
    at_random = probing.probe(dict(list(table.items())[::2]), "de", task_dirs=[task])
    assert says(at_random, "Coverage is a real limit on t")
    assert not says(replace(at_random, notices=(Notice("subwords", ""),)), "Coverage")
    # Noise does better on the known rows too, if one label is commoner among them.
    telling = {w: v for row, (w, v) in enumerate(table.items()) if labels[row] or row % 2}
    report = probing.probe(noise(list(telling), 4), "de", task_dirs=[task])
    assert report.scores[0].coverage < 0.9
    assert not says(report, "Coverage")


def test_a_comparison_keeps_notices_and_points_out_pooling(encoded):
    cut = Notice("cut-short", "The file is incomplete.", ("secret",))
    a = replace(encoded, model=replace(encoded.model, pooling="mean"))
    b = replace(encoded, model=replace(encoded.model, pooling="first"), notices=(cut,))
    pooling, kept = probing.compare(a, b, names=["A", "B"]).notices
    assert "differ in pooling (first and mean)" in pooling.text
    assert kept == Notice("cut-short", "B: The file is incomplete.")


def test_a_word_table_has_its_own_coverage(tmp_path):
    for split in SPLITS:
        rows = "Hund\ta\nder\tb\nHundes\ta\nderes\tb\n"
        (tmp_path / f"{split}.txt").write_text(rows * 10)
    report = probing.probe(archive("lstm_esim_2.10.1"), "de", task_dirs=[tmp_path])
    table, letters = (
        next(score for score in report.scores if score.layer.endswith(end))
        for end in ("embedder_tokens", "embedder_bag")
    )
    assert (table.coverage, letters.coverage) == (0.5, 1)
    assert set(report.layers) - set(report.model.sees_spelling) == {table.layer}
    comparison = probing.compare(report, layers=[table.layer, letters.layer])
    assert comparison.covered_differences[0].rows == 20


def test_the_best_epoch_is_put_where_the_fingerprints_tell(tmp_path):
    folder, task = ARCHIVES / TAGGER, write_task(tmp_path / "t", blobs()[1])
    with tarfile.open(archive(TAGGER)) as packed:
        (tmp_path / "epoch0.th").write_bytes(packed.extractfile("weights.th").read())
    later = folder / "model_state_e1_b0.th"
    stopped, apart = (
        probing.probe(archive(TAGGER), "de", task_dirs=[task], checkpoints=epochs)
        for epochs in ([tmp_path / "epoch0.th", later], [later])
    )
    assert (stopped.final_epoch, apart.final_epoch) == ("epoch0.th", None)
    assert says(stopped, "The model itself, final, is its checkpoint epoch0.th")


def test_a_layer_that_only_the_development_rows_favour_is_not_the_best():
    vectors, labels = blobs()
    misleading = np.eye(3)[np.concatenate([labels[:400], labels[400:] - 1])]
    split = ["train"] * 300 + ["dev"] * 100 + ["test"] * 100
    report = probing.probe_arrays({"low": misleading, "high": vectors}, labels, split=split)
    assert (report.score("task").layer, report.best_layers) == ("low", {"task": ("high",)})
