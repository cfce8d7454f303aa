"""Models whose config keeps the settings of the text part deeper down."""

import json
from contextlib import ExitStack

import numpy as np
import pytest
import torch
import transformers as tf
from safetensors.torch import load_file, save_file

import probing
from probing.sources import open_source
from probing.spec import Options
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS, assert_layers_equal, edit_json

TEXT = {**tiny.SIZES, **tiny.GROUPED, "head_dim": 8}
VISION = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 1, **tiny.WIDE}
GEMMA_3N = {
    **TEXT,
    "vocab_size_per_layer_input": 400,
    "hidden_size_per_layer_input": 4,
    "laurel_rank": 2,
    "num_kv_shared_layers": 1,
    "layer_types": ["sliding_attention", "full_attention", "full_attention"],
    "activation_sparsity_pattern": [0.9, 0.0, 0.0],
}
QWEN = {**TEXT, "rope_parameters": {"rope_type": "default", "mrope_section": [2, 1, 1]}}
QWEN_VISION = {"depth": 1, "embed_dim": 8, "hidden_size": 16, "num_heads": 1}
BERT = {**tiny.SIZES, **tiny.WIDE, "model_type": "bert"}

FAMILIES = {
    "t5gemma": lambda: tf.T5GemmaForConditionalGeneration(
        tf.T5GemmaConfig(encoder=dict(TEXT), decoder=dict(TEXT), vocab_size=400)
    ),
    "t5gemma encoder": lambda: tf.T5GemmaEncoderModel(
        tf.T5GemmaConfig(encoder=dict(TEXT), vocab_size=400, is_encoder_decoder=False)
    ),
    "t5gemma2": lambda: tf.T5Gemma2ForConditionalGeneration(
        tf.T5Gemma2Config(
            encoder={"text_config": dict(TEXT), "vision_config": dict(VISION)}, decoder=dict(TEXT)
        )
    ),
    "gemma3n": lambda: tf.Gemma3nForCausalLM(tf.Gemma3nTextConfig(**GEMMA_3N)),
    "qwen2-vl": lambda: tf.Qwen2VLForConditionalGeneration(
        tf.Qwen2VLConfig(text_config=dict(QWEN), vision_config=dict(QWEN_VISION))
    ),
    "bert2bert": lambda: tf.EncoderDecoderModel(
        tf.EncoderDecoderConfig(
            encoder=dict(BERT), decoder={**BERT, "is_decoder": True, "add_cross_attention": True}
        )
    ),
}


def save(folder, family):
    torch.manual_seed(0)
    model, tokenizer = FAMILIES[family]().eval(), tiny.tokenizer_of("prepending")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


def expected_states(model, tokenizer):
    """From the whole model's own forward pass."""
    rows = []
    for word in WORDS:
        ids = tokenizer(word, return_tensors="pt")["input_ids"]
        inputs = {"input_ids": ids, "output_hidden_states": True}
        with torch.no_grad():
            if model.config.is_encoder_decoder:
                states = model(**inputs, decoder_input_ids=ids).encoder_hidden_states
            else:
                states = model(**inputs).hidden_states
        if model.config.model_type == "gemma3n_text":
            states = [streams[model.config.altup_active_idx] for streams in states]
        pieces = tokenizer.convert_ids_to_tokens(ids[0])
        own = [place for place, piece in enumerate(pieces) if piece not in ("<s>", "▁")]
        rows.append([state[0, own].mean(0).numpy() for state in states])
    return [np.array(layer) for layer in zip(*rows, strict=True)]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_text_part_gives_transformers_vectors(tmp_path, family):
    pair = save(tmp_path, family)
    expected, notices = expected_states(*pair), []
    assert_layers_equal(probing.embed(tmp_path, WORDS, on_notice=notices.append), expected)
    assert_layers_equal(probing.embed(pair, WORDS), expected)
    assert not notices


@pytest.mark.parametrize("family", ["gemma3n", "t5gemma", "t5gemma2"])
def test_a_low_layer_alone_and_random_weights(tmp_path, family):
    expected = expected_states(*save(tmp_path, family))[1]
    with ExitStack() as cleanup:
        source = open_source(tmp_path, Options(), cleanup)
        trained, untrained = (
            each.session().embed(WORDS, ["hidden.1"]).vectors["hidden.1"]
            for each in (source, source.with_random_weights(1))
        )
    np.testing.assert_allclose(trained, expected, atol=1e-4 * np.abs(expected).max())
    assert np.abs(untrained - expected).max() > 0.1


def test_gemma_3n_as_it_is_published_with_sight_and_hearing(tmp_path):
    pair = save(tmp_path, "gemma3n")
    text = json.loads((tmp_path / "config.json").read_text())
    whole = {"model_type": "gemma3n", "vision_config": {"model_type": "gemma3n_vision"}}
    (tmp_path / "config.json").write_text(json.dumps({**whole, "text_config": text}))
    weights = {
        key.replace("model.", "model.language_model.", 1): tensor.clone()
        for key, tensor in load_file(tmp_path / "model.safetensors").items()
    }
    weights["model.audio_tower.conformer.0.norm.weight"] = torch.ones(4)
    save_file(weights, tmp_path / "model.safetensors")
    assert_layers_equal(probing.embed(tmp_path, WORDS), expected_states(*pair))


def test_qwen2_vl_as_it_is_published_with_a_flat_config(tmp_path):
    pair = save(tmp_path, "qwen2-vl")
    flat = {key: value for key, value in TEXT.items() if key != "model_type"}
    scaling = {"type": "mrope", "mrope_section": [2, 1, 1]}
    edit_json(tmp_path / "config.json", text_config=None, rope_scaling=scaling, **flat)
    assert_layers_equal(probing.embed(tmp_path, WORDS), expected_states(*pair))
