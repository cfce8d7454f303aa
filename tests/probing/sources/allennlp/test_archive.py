"""Archives that were changed, damaged or made to do harm."""

import json
from contextlib import suppress

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from probing_data.errors import InputError
from tests.probing.sources.allennlp.samples import (
    ARCHIVES,
    CLASSIFIER,
    TAGGER,
    assert_same,
    change_weights,
    embed_all,
    reference,
    unpack,
)

EMBEDDERS = "model.text_field_embedder.token_embedders"


@pytest.mark.parametrize("name", ["config.json", "weights.th", "vocabulary/tokens.txt"])
def test_a_missing_file_is_named(tmp_path, name):
    folder = unpack(CLASSIFIER, tmp_path)
    (folder / name).unlink()
    with pytest.raises(InputError, match=f"has no {name}"):
        embed_all(folder)


def test_files_saved_on_windows_give_the_same_vectors(tmp_path):
    folder = unpack(CLASSIFIER, tmp_path)
    for path in [*folder.glob("vocabulary/*.txt"), folder / "config.json"]:
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert_same(embed_all(folder)[0], reference(CLASSIFIER))


def test_settings_from_external_variables_are_understood(tmp_path):
    changes = {"model.encoder.num_layers": "2", "model.encoder.bidirectional": "true"}
    folder = unpack(TAGGER, tmp_path, {**changes, "model.feedforward.num_layers": 3.0})
    assert_same(embed_all(folder)[0], reference(TAGGER))


def test_a_renamed_unknown_entry_is_followed(tmp_path):
    folder = unpack(CLASSIFIER, tmp_path, {"vocabulary": {"oov_token": "<unk>"}})
    words = folder / "vocabulary/tokens.txt"
    words.write_bytes(words.read_bytes().replace(b"@@UNKNOWN@@", b"<unk>"))
    assert_same(embed_all(folder)[0], reference(CLASSIFIER))


def test_a_vocabulary_longer_than_its_table_is_refused(tmp_path):
    folder = unpack(CLASSIFIER, tmp_path)
    words = folder / "vocabulary/tokens.txt"
    words.write_bytes(b"other\n" * 100 + words.read_bytes())
    with pytest.raises(InputError, match="too few for its vocabulary"):
        embed_all(folder)


@pytest.mark.parametrize(
    "key",
    [
        "_seq2seq_encoder._module.weight_hh_l0",
        "_seq2vec_encoder.conv_layer_1.weight",
        "_seq2vec_encoder.projection_layer.bias",
    ],
)
def test_missing_weights_are_named(tmp_path, key):
    folder = unpack(CLASSIFIER, tmp_path)
    change_weights(folder, lambda weights: weights.pop(key))
    with pytest.raises(InputError, match=f"{key} is missing"):
        embed_all(folder)


def test_a_tensor_that_only_claims_to_be_huge_is_refused(tmp_path):
    folder = unpack(CLASSIFIER, tmp_path)
    change_weights(folder, lambda weights: weights.update(x=torch.ones(1).expand(10**6, 10**6)))
    with pytest.raises(InputError, match=r"weights\.th"):
        embed_all(folder)


def test_sizes_in_the_config_allocate_nothing(tmp_path):
    keys = ["model.encoder.hidden_size", f"{EMBEDDERS}.token_characters.embedding.num_embeddings"]
    keys.append("dataset_reader.token_indexers.token_characters.min_padding_length")
    folder = unpack(TAGGER, tmp_path, dict.fromkeys(keys, 10**12))
    assert_same(embed_all(folder)[0], reference(TAGGER))
    with pytest.raises(InputError, match="weight_hh_l2 is missing"):
        embed_all(unpack(TAGGER, tmp_path, {"model.encoder.num_layers": 10**12}))


def test_elmos_options_are_read_from_the_archive_alone(tmp_path):
    options = tmp_path / "options.json"
    options.write_text(json.dumps({"char_cnn": {"activation": "tanh"}}))
    for address in (str(options), "../options.json"):
        folder = unpack(TAGGER, tmp_path, {f"{EMBEDDERS}.elmo.options_file": address})
        assert_same(embed_all(folder)[0], reference(TAGGER))
    options.rename(folder / options.name)
    with pytest.raises(AssertionError):
        assert_same(embed_all(folder)[0], reference(TAGGER))


def test_a_namespace_leads_to_no_file_outside(tmp_path):
    key = "dataset_reader.token_indexers.tokens.namespace"
    folder = unpack(CLASSIFIER, tmp_path, {key: "../../tokens"})
    (folder / "vocabulary/tokens.txt").rename(tmp_path / "tokens.txt")
    with pytest.raises(InputError, match="has no vocabulary/"):
        embed_all(folder)


def _keys(section, above=""):
    for key, value in section.items():
        yield above + key
        if isinstance(value, dict):
            yield from _keys(value, f"{above}{key}.")


ODD = [None, True, 0, -1, 3, 10**30, -0.5, "", "cnn", "rot13", [], [0], [-1], ["a"], {}, {"a": 1}]


@settings(max_examples=60)
@given(st.data())
def test_any_value_in_a_config_gives_vectors_or_a_refusal(tmp_path_factory, data):
    name = data.draw(st.sampled_from(sorted(path.name for path in ARCHIVES.iterdir())))
    config = json.loads((unpack(name, tmp_path_factory.mktemp("a")) / "config.json").read_text())
    key = data.draw(st.sampled_from(list(_keys(config))))
    folder = unpack(name, tmp_path_factory.mktemp("b"), {key: data.draw(st.sampled_from(ODD))})
    with suppress(InputError):
        vectors, _, _ = embed_all(folder, ["Hund", "a"])
        assert all(len(matrix) == 2 for matrix in vectors.values())
