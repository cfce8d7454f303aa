import numpy as np
import pytest
import torch

from probing import InputError
from probing.sources.base import Extraction, Layer, UnloadedSource
from probing.units.explain import explain_units
from probing_data import load_tasks
from probing_data.corpus import Corpus
from tests.probing.sources.allennlp import samples
from tests.probing.textcnn.planted import planted_corpus, planted_training


def corpus_for(folder):
    words, labels = (
        (folder / f"vocabulary/{name}.txt").read_text("utf-8").split()
        for name in ("tokens", "labels")
    )
    rng = np.random.default_rng(0)
    sentences = [" ".join(rng.choice(words[1:], rng.integers(1, 12))) for _ in range(200)]
    return words, labels, Corpus("made up", sentences, rng.choice(labels, 200).tolist())


def test_an_allennlp_cnn_against_its_bare_weights(shared, tmp_path):
    archive = shared / "allennlp/de_basic_classifier_cnn_2.10.1/model.tar.gz"
    words, labels, corpus = corpus_for(samples.untar(archive, tmp_path))
    weights = torch.load(tmp_path / "weights.th", weights_only=True)
    table = weights["_text_field_embedder.token_embedder_tokens.weight"]
    number = {word: row for row, word in enumerate(words, 1)}
    explanation, features = explain_units(archive, corpus, test=corpus), []
    for index, window in enumerate((3, 4, 5)):
        weight, bias = (
            weights[f"_seq2vec_encoder.conv_layer_{index}.{x}"] for x in ("weight", "bias")
        )
        ngrams, owners = [], []
        for row, tokens in enumerate(map(str.split, corpus.sentences)):
            ngrams += [tokens[at : at + window] for at in range(len(tokens) - window + 1)]
            owners += [row] * (len(ngrams) - len(owners))
        vectors = table[torch.tensor([[number[word] for word in ngram] for ngram in ngrams])]
        values = (torch.einsum("nwe,kew->nk", vectors, weight) + bias).relu().numpy()
        found = explanation[f"conv_layer_{index}"]
        live = found.varies
        expected = np.corrcoef(values[:, live].T)
        np.testing.assert_allclose(found.correlation[np.ix_(live, live)], expected, atol=1e-5)
        for unit in np.flatnonzero(live):
            assert found.units[unit].top[0].text == " ".join(ngrams[values[:, unit].argmax()])
        features.append(np.zeros((200, values.shape[1])))
        np.maximum.at(features[-1], owners, values)
    output, bias = (weights[f"_classification_layer.{x}"].numpy() for x in ("weight", "bias"))
    predictions = np.array(labels)[(np.hstack(features) @ output.T + bias).argmax(axis=1)]
    assert explanation.pruning.redundant[0] == np.mean(predictions == corpus.labels)


@pytest.mark.parametrize("version", ["0.8.3", "2.10.1"])
def test_allennlp_cnns_of_both_eras_quote_real_words(version, tmp_path):
    archive = samples.archive(f"cnn_classifier_{version}")
    explanation = explain_units(archive, corpus_for(samples.untar(archive, tmp_path))[2])
    for each in explanation.sets:
        lengths = {len(entry.text.split()) for unit in each.units for entry in unit.top}
        assert min(lengths) > 0
        assert max(lengths) == each.about.after + 1
    assert explanation.pruning.removed[0] == 0


def test_a_planted_dative_dimension_and_its_copy():
    _, (task,) = load_tasks("de", "case", suite="bundled")
    rows = [row for split in task.splits for row in zip(*split.columns, split.labels, strict=True)]
    dative = next(label for _, label in rows if label.lower().startswith("dat"))
    rng, vectors = np.random.default_rng(0), {}
    for word, label in rows[::2]:
        vectors[word] = rng.normal(size=6) + np.eye(6)[2] * 20 * (label == dative)
        vectors[word][4] = vectors[word][2] - 100
    explanation = explain_units(vectors.get, language="de", task="case", suite="bundled")
    (layer,) = explanation.sets
    assert layer.units[2].label == layer.units[4].label == dative
    assert layer.units[2].top[0].text == max(vectors, key=lambda word: vectors[word][2])
    assert layer.twins()[2] == {"index": 4, "r": pytest.approx(1)}
    known = np.array([vectors[word] for word, _ in rows if word in vectors])
    np.testing.assert_allclose(layer.correlation, np.corrcoef(known.T), atol=1e-5)
    assert [notice.kind for notice in explanation.notices] == ["coverage"]


def test_words_in_context_are_quoted_in_their_sentences(tmp_path):
    corpus = planted_corpus(300)
    rows = [
        f"{sentence}\t{at}\t{'filler' if word[0] == 'w' else 'keyword'}\n"
        for sentence in set(corpus.sentences)
        for at, word in enumerate(sentence.split())
    ]
    (task := tmp_path / "kind.tsv").write_text("".join(rows))
    planted_training().save_model(model := tmp_path / "model")
    (layer,) = explain_units(model, language="en", task_dirs=[task], layers="L1-3").sets
    entries = [entry for unit in layer.units for entry in unit.top]
    assert {entry.before + entry.text + entry.after for entry in entries} <= set(corpus.sentences)
    for entry in entries:
        assert entry.label == ("filler" if entry.text[0] == "w" else "keyword")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a corpus"),
        ({"corpus": planted_corpus(9), "language": "de"}, "either a corpus"),
        ({"corpus": planted_corpus(9)}, "no kernels that read a sentence"),
        ({"language": "de"}, "Name one task"),
        ({"language": "de", "task": "odd-feature"}, "pairs of words"),
        ({"language": "de", "task": "case", "max_pairs": 8}, "too many pairs"),
    ],
)
def test_what_cannot_be_explained_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        explain_units({"Haus": [1.0, 2.0, 3.0]}, suite="bundled", **options)


def test_each_layer_is_read_on_the_words_that_it_knows():
    class TwoVocabularies(UnloadedSource):
        format = name = "two vocabularies"
        layers = (Layer("words", 4), Layer("letters", 4))

        def embed(self, targets, layers, progress):
            short = np.array([len(word) < 8 for word in targets])
            letters = np.float32([np.random.default_rng([*w.encode()]).random(4) for w in targets])
            vectors = {"words": letters * short[:, None], "letters": letters}
            found = np.ones_like(short) if "letters" in layers else short
            return Extraction(vectors, found, found_by_layer={"words": short})

    task = {"language": "de", "task": "case", "suite": "bundled"}
    both = explain_units(TwoVocabularies(), **task)
    alone = explain_units(TwoVocabularies(), layers="words", **task)["words"]
    assert both["words"].ngrams == alone.ngrams < both["letters"].ngrams
    assert both["words"].shuffled == pytest.approx(alone.shuffled)
    assert both["words"].units == alone.units
    np.testing.assert_allclose(both["words"].correlation, alone.correlation, atol=1e-5)
    assert [notice.kind for notice in both.notices] == ["layer-coverage"]
