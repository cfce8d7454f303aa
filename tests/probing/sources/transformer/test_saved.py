"""Folders as people really have them, and as nobody should."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file, save_model

import probing
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS, assert_layers_equal, edit_json


@pytest.fixture
def folder(tmp_path):
    tiny.save(tmp_path / "tiny")
    return tmp_path / "tiny"


@pytest.fixture(scope="module")
def states():
    return tiny.hidden_states(*tiny.build("bert"), WORDS)


def refusal(folder):
    with pytest.raises(InputError) as caught:
        probing.embed(folder, WORDS)
    assert str(folder.parent) not in str(caught.value)
    return str(caught.value)


def test_shards(tmp_path, states):
    model, tokenizer = tiny.build("bert")
    model.save_pretrained(tmp_path, max_shard_size="20KB")
    tokenizer.save_pretrained(tmp_path)
    assert len(list(tmp_path.glob("*.safetensors"))) > 1
    assert_layers_equal(probing.embed(tmp_path, WORDS), states)


@pytest.mark.parametrize("zipped", [True, False])
def test_weights_from_torch_save_with_early_names(folder, states, zipped):
    weights = load_file(folder / "model.safetensors")
    early = {"module." + k.replace("Norm.weight", "Norm.gamma"): v for k, v in weights.items()}
    torch.save(early, folder / "pytorch_model.bin", _use_new_zipfile_serialization=zipped)
    (folder / "model.safetensors").unlink()
    assert_layers_equal(probing.embed(folder, WORDS), states)


@pytest.mark.parametrize("kind", ["gpt2", "t5", "bart", "modernbert"])
def test_tied_embeddings_that_were_kept_under_another_name(tmp_path, kind):
    model, tokenizer = tiny.save(tmp_path, kind)
    save_model(model, tmp_path / "model.safetensors")
    expected = tiny.hidden_states(model, tokenizer, WORDS, start=kind == "gpt2")
    assert_layers_equal(probing.embed(tmp_path, WORDS), expected)


def test_a_head_that_is_not_tied_never_stands_in_for_the_embeddings(tmp_path):
    model, _ = tiny.save(tmp_path, "llama", tie_word_embeddings=False)
    weights = model.state_dict()
    del weights["model.embed_tokens.weight"]
    save_file(weights, tmp_path / "model.safetensors")
    assert "lacks embed_tokens.weight" in refusal(tmp_path)


def test_a_config_that_holds_an_infinity(tmp_path):
    sizes = {"num_heads": 4, "head_dim": 8, "n_groups": 1, "state_size": 4, "chunk_size": 8}
    transformers.Mamba2Config(**tiny.SIZES, **sizes).save_pretrained(tmp_path)
    assert "Infinity" in (tmp_path / "config.json").read_text()
    assert len(probing.layers(tmp_path)) == 4


def test_a_vocabulary_file_with_its_settings(folder):
    model, trained = tiny.build("bert")
    vocabulary = sorted(trained.get_vocab(), key=trained.get_vocab().get)
    vocabulary[:4] = "[CLS]", "[PAD]", "[SEP]", "[UNK]"
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    (folder / "tokenizer.json").unlink()
    assert_layers_equal(probing.embed(folder, WORDS), tiny.hidden_states(model, trained, WORDS))


def test_a_tokenizer_written_in_python(tmp_path):
    model, _ = tiny.save(tmp_path, "t5-encoder", with_tokenizer=False)
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    ids = torch.tensor([[*(byte + 3 for byte in " Tür".encode()), 1]])
    expected = model(ids).last_hidden_state[0, 1:-1].mean(0)
    actual = probing.embed(tmp_path, ["Tür"])["hidden.3"][0]
    torch.testing.assert_close(torch.tensor(actual), expected)


def test_an_early_sentence_transformer(tmp_path, states):
    tiny.save(tmp_path / "0_Transformer")
    (tmp_path / "config.json").write_text('{"__version__": "1.0.0"}')
    assert_layers_equal(probing.embed(tmp_path, WORDS), states)


def test_the_text_part_of_a_model_that_also_sees(tmp_path):
    text = {**tiny.SIZES, **tiny.GROUPED, "head_dim": 8}
    vision = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, **tiny.WIDE}
    config = transformers.Gemma3Config(text_config=text, vision_config=vision)
    model = transformers.Gemma3ForConditionalGeneration(config).eval()
    tokenizer = tiny.tokenizer_of("prepending")
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    assert_layers_equal(probing.embed(tmp_path, WORDS), tiny.hidden_states(model, tokenizer, WORDS))


def test_an_archive(folder, states):
    archive = shutil.make_archive(folder, "zip", folder.parent, folder.name)
    assert_layers_equal(probing.embed(archive, WORDS), states)


def test_listing_layers_reads_no_weights(folder):
    (folder / "model.safetensors").write_text("version https://git-lfs.github.com/spec/v1")
    assert [layer.name for layer in probing.layers(folder)] == [f"hidden.{n}" for n in range(4)]
    assert "git lfs pull" in refusal(folder)


@pytest.mark.parametrize(
    ("kept", "message"),
    [
        (lambda key: "layer.1.output.dense.bias" not in key, "lacks encoder.layer.1.output.dense"),
        (lambda key: key.startswith("cls."), "It would be probed at random weights"),
    ],
)
def test_missing_encoder_weights_are_refused(folder, kept, message):
    weights = load_file(folder / "model.safetensors")
    save_file({k: v.clone() for k, v in weights.items() if kept(k)}, folder / "other")
    (folder / "other").replace(folder / "model.safetensors")
    assert message in refusal(folder)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": None}, 'Add its "model_type"'),
        ({"model_type": "mine", "auto_map": {"AutoConfig": "mine.Config"}}, "is never run"),
        ({"model_type": "vit"}, "not a model of text"),
        ({"encoder": {"model_type": "timm_wrapper"}}, "not a model of text"),
        ({"model_type": ["bert"]}, "Could not use config.json"),
        ({"hidden_size": "wide"}, "Could not use config.json"),
        ({"num_hidden_layers": 10**9}, "the limit is 256"),
        ({"num_hidden_layers": 2}, "no place for bert.encoder.layer.2"),
        ({"intermediate_size": 25}, "has the shape [24], not [25]"),
        ({"vocab_size": 10**6}, "missing"),
        ({"vocab_size": 10**12}, "missing"),
        ({"quantization_config": {"quant_method": "gptq"}}, "is quantised"),
    ],
)
def test_a_bad_config_is_refused(folder, changes, message):
    edit_json(folder / "config.json", **changes)
    assert message in refusal(folder)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_file_cut_short_is_refused(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    assert name.split(".")[0] in refusal(folder)


@pytest.mark.parametrize(
    ("pattern", "message"), [("tokenizer*", "has no tokenizer"), ("model*", "has no weights")]
)
def test_a_missing_part_is_named(folder, pattern, message):
    for path in folder.glob(pattern):
        path.unlink()
    assert message in refusal(folder)


def test_a_model_without_a_state_for_each_piece_is_refused(tmp_path):
    sizes = {"d_model": 16, "n_head": 2, "d_head": 8, "d_inner": 8, "vocab_size": 400}
    config = transformers.FunnelConfig(block_sizes=[1, 1], **sizes)
    transformers.FunnelModel(config).save_pretrained(tmp_path)
    tiny.tokenizer_of("wordpiece").save_pretrained(tmp_path)
    assert "one state for each piece" in refusal(tmp_path)


def test_nothing_that_the_settings_name_is_run_or_read(folder, states, tmp_path):
    marker, outside = tmp_path / "ran", tmp_path / "outside.json"
    tiny.tokenizer_of("bytes").backend_tokenizer.save(str(outside))
    (folder / "own.py").write_text(f"open({str(marker)!r}, 'w')")
    kernel = "nobody/no-kernel"
    edit_json(
        folder / "config.json",
        auto_map={"AutoModel": "own.Model", "AutoConfig": "own.Config"},
        attn_implementation=kernel,
        _attn_implementation_internal=kernel,
        transformers_weights="../other.safetensors",
    )
    paths = dict.fromkeys(("tokenizer_file", "vocab_file", "vocab", "gguf_file"), str(outside))
    edit_json(
        folder / "tokenizer_config.json", auto_map={"AutoTokenizer": ["own.T", None]}, **paths
    )
    (folder / "special_tokens_map.json").write_text(json.dumps(paths))
    notices = []

    assert_layers_equal(probing.embed(folder, WORDS, on_notice=notices.append), states)

    assert not marker.exists()
    assert [notice.kind for notice in notices] == ["own-code-ignored"]
    assert "USE_HUB_KERNELS" not in os.environ


@pytest.mark.parametrize("absolute", [True, False])
def test_shards_outside_the_folder_are_refused(folder, absolute):
    outside = (folder / "model.safetensors").rename(folder.parent / "outside.safetensors")
    index = {"weight_map": {"x": str(outside) if absolute else "../outside.safetensors"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    assert "outside.safetensors, which is not among its files" in refusal(folder)


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert "[models]" in refusal(folder)


def test_what_is_not_theirs_imports_nothing_heavy(tmp_path):
    script = f"""
import pathlib, sys
from probing.spec import Options
from probing.sources import hub, onnx, transformer
for module in (onnx, transformer):
    assert module.open_folder(pathlib.Path({str(tmp_path)!r}), "x", Options()) is None
assert transformer.open_object(len, Options()) is hub.open_name("de.vec", Options()) is None
assert not {{"torch", "transformers", "onnxruntime", "huggingface_hub"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
