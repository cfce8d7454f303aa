import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing.sources.allennlp import pieces
from probing.sources.allennlp.transformer import segments
from probing.sources.neural.folder import Folder
from probing.sources.neural.pieces import Tokenization
from probing_data.errors import InputError
from probing_data.task import InSentence
from tests.probing.sources.allennlp.samples import (
    PARSER,
    archive,
    assert_same,
    change_weights,
    embed_all,
    reference,
    unpack,
)

NAME = "dataset_reader.token_indexers.tokens.model_name"
EMBEDDER = "text_field_embedder.token_embedder_tokens"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Stands in for the Hub, and lists the names that it is asked for."""
    asked = []

    def open_repository(name):
        asked.append(name)
        return Folder(tmp_path / "elsewhere", name)

    monkeypatch.setattr(pieces, "open_repository", open_repository)
    return asked


def _without_its_copy(tmp_path, model_name):
    folder = unpack(PARSER, tmp_path, {NAME: model_name})
    (folder / "tiny-bert").rename(tmp_path / "elsewhere")
    return folder


def test_the_config_and_tokenizer_come_from_the_hub(tmp_path, hub):
    assert_same(embed_all(_without_its_copy(tmp_path, "maker/bert"))[0], reference(PARSER))
    assert set(hub) == {"maker/bert"}


@pytest.mark.parametrize("allowed", ["off", "other/*"])
def test_a_name_that_is_not_allowed_is_never_asked_for(tmp_path, hub, monkeypatch, allowed):
    monkeypatch.setenv("LINSPECTOR_HUB_MODELS", allowed)
    with pytest.raises(InputError, match=r"not allowed here.*folder named bert"):
        embed_all(_without_its_copy(tmp_path, "maker/bert"))
    assert not hub


@pytest.mark.parametrize("address", ["{}/elsewhere", "../elsewhere", "file://{}/elsewhere"])
def test_a_path_is_never_followed(tmp_path, hub, address):
    with pytest.raises(InputError, match="outside the archive") as refusal:
        embed_all(_without_its_copy(tmp_path, address.format(tmp_path)))
    assert not hub
    assert str(tmp_path) not in str(refusal.value)


def test_offline_a_name_that_was_never_downloaded_is_refused(tmp_path, linspector):
    folder = _without_its_copy(tmp_path, "maker/bert")
    run = linspector("layers", folder, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "cache"))
    assert run.returncode == 2
    assert "cannot be reached" in " ".join(run.stderr.split())


def test_missing_weights_are_refused(tmp_path):
    folder = unpack(PARSER, tmp_path)
    key = f"{EMBEDDER}._matched_embedder.transformer_model.encoder.layer.1.output.dense.weight"
    change_weights(folder, lambda weights: weights.pop(key))
    with pytest.raises(InputError, match="random weights"):
        embed_all(folder)


def test_a_word_without_pieces_is_zero_and_not_found():
    vectors, found, _ = embed_all(archive(PARSER), ["\u200b", "Hund"])
    assert found.tolist() == [False, True]
    assert not vectors[EMBEDDER][0].any()


def test_pooling_chooses_among_the_pieces_of_a_word():
    model, layer = archive("bert_classifier_2.10.1"), "_text_field_embedder"
    first, last, mean = (
        embed_all(model, ["a.", "."], pooling=pooling)[0][layer]
        for pooling in ("first", "last", "mean")
    )
    np.testing.assert_allclose((first + last) / 2, mean, atol=1e-6)
    assert np.abs(first[0] - last[0]).max() > 0.01


def test_past_the_models_length_a_word_sees_its_neighbours():
    model, layer = archive("bert_classifier_2.10.1"), "_text_field_embedder"

    def vector(changed):
        words = ["a"] * 400
        words[changed] = "."
        return embed_all(model, [InSentence(" ".join(words), 300)])[0][layer]

    np.testing.assert_allclose(vector(0), vector(100), atol=1e-6)
    for near in (280, 320):
        assert np.abs(vector(near) - vector(0)).max() > 1e-4


@given(st.lists(st.integers(0, 40), max_size=4), st.integers(3, 20), st.booleans())
def test_every_piece_has_its_place_in_a_segment_that_fits(lengths, longest, folded):
    frame = Tokenization(None, "", (-1,), (-2,), ((0,), 0, (0,)), None, None)
    inputs = [[-1, *range(100 * n, 100 * n + length), -2] for n, length in enumerate(lengths)]
    parts, places = segments(inputs, frame, longest, folded)
    run = [piece for part in parts for piece in part]
    assert [run[place] for place in places] == [piece for ids in inputs for piece in ids]
    assert all(len(part) <= longest and (part[0], part[-1]) == (-1, -2) for part in parts)
