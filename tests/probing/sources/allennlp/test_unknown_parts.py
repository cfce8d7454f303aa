import pytest

from probing_data.errors import InputError
from tests.probing.sources.allennlp.samples import (
    CLASSIFIER,
    TAGGER,
    archive,
    assert_same,
    embed_all,
    reference,
    text_of,
    unpack,
)

ELMO = "text_field_embedder.token_embedder_elmo"
CHARACTERS = "text_field_embedder.token_embedder_token_characters"
EMBEDDERS = "model.text_field_embedder.token_embedders"


@pytest.mark.parametrize(
    ("key", "kept", "lost"),
    [
        ("model.encoder.type", "text_field_embedder", "encoder"),
        ("model.feedforward.activations", "encoder", "_feedforward"),
        (f"{EMBEDDERS}.elmo.type", CHARACTERS, ELMO),
        (f"{EMBEDDERS}.token_characters.encoder.type", ELMO, CHARACTERS),
        ("dataset_reader.token_indexers.elmo.type", CHARACTERS, ELMO),
    ],
)
def test_an_unknown_part_is_named_and_the_layers_below_stay(tmp_path, key, kept, lost):
    vectors, _, notices = embed_all(unpack(TAGGER, tmp_path, {key: "home_made"}))
    assert kept in vectors
    assert not [name for name in vectors if name.startswith((lost, "tag_projection_layer"))]
    for named in ("'home_made'", f"{lost} is left out", "tag_projection_layer"):
        assert named in text_of(notices, "unknown-part")
    assert_same(vectors, reference(TAGGER))


def test_another_type_of_model_offers_its_embedders_and_encoder(tmp_path):
    vectors, _, notices = embed_all(unpack(TAGGER, tmp_path, {"model.type": "my_tagger"}))
    assert {ELMO, CHARACTERS, "encoder"} < vectors.keys()
    assert "left out: _feedforward, crf, tag_projection_layer" in text_of(notices, "unknown-part")
    assert_same(vectors, reference(TAGGER))


def test_its_encoder_is_left_out_if_that_reads_more_than_the_words(tmp_path):
    vectors, _, notices = embed_all(unpack("byte_parser_0.8.3", tmp_path, {"model.type": "srl"}))
    assert list(vectors)[-1] == "text_field_embedder"
    assert "encoder is left out" in text_of(notices, "unknown-part")


@pytest.mark.parametrize("key", [f"{EMBEDDERS}.tokens.type", "dataset_reader.tokenizer"])
def test_a_model_with_nothing_to_build_is_refused(tmp_path, key):
    with pytest.raises(InputError, match=r"No layer of model can be probed.*'home_made'"):
        embed_all(unpack(CLASSIFIER, tmp_path, {key: "home_made"}))


def test_what_an_archive_does_not_say_is_stated_as_an_assumption(tmp_path):
    assert "ELMo's options" in text_of(embed_all(archive(TAGGER))[2], "assumption")
    assert "unknown tag" in text_of(embed_all(archive("byte_parser_0.8.3"))[2], "assumption")
    folder = unpack(CLASSIFIER, tmp_path)
    assert not embed_all(folder)[2]
    (folder / "meta.json").unlink()
    assert "1.0 to 2.4" in text_of(embed_all(folder)[2], "assumption")
