"""Adapters, against what peft itself computes with them."""

import copy
import shutil
from contextlib import ExitStack

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

import probing
from probing.sources import SeveralModelsError, open_source
from probing.spec import Options
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import WORDS, assert_layers_equal, edit_json

peft = pytest.importorskip("peft")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BERT = {"target_modules": ["query", "value"]}


def adapted(model, settings=None, seed=1, **lora):
    """A copy of the model with an adapter, every weight of which has moved as if by training."""
    settings = settings or peft.LoraConfig(**{"r": 2, "lora_alpha": 6, **lora})
    model = peft.get_peft_model(copy.deepcopy(model), settings)
    torch.manual_seed(seed)
    for weight in model.parameters():
        if weight.requires_grad:
            weight.data = weight.data + 0.2 * torch.randn_like(weight)
    return model.eval()


def states(model, tokenizer, kind="bert"):
    return tiny.hidden_states(model.get_base_model(), tokenizer, WORDS, start=kind == "gpt2")


def embed(model, **options):
    notices = []
    arrays = probing.embed(model, WORDS, on_notice=notices.append, **options)
    return arrays, {notice.kind: notice.text for notice in notices}


def fingerprint(model):
    with ExitStack() as cleanup:
        source = open_source(model, Options(), cleanup)
        with source.session() as session:
            return session.identity.fingerprint


@pytest.fixture(autouse=True)
def no_hub(monkeypatch):
    monkeypatch.setenv("LINSPECTOR_HUB_MODELS", "off")


@pytest.fixture
def base(tmp_path):
    return tmp_path / "base", *tiny.save(tmp_path / "base")


@pytest.mark.parametrize(
    ("kind", "lora"),
    [
        ("bert", BERT),
        ("bert", {**BERT, "use_rslora": True, "layers_to_transform": [1]}),
        ("bert", {**BERT, "rank_pattern": {"value": 3}, "alpha_pattern": {r"1\..*\.query": 20}}),
        ("bert", {**BERT, "bias": "all"}),
        ("bert", {"target_modules": ["word_embeddings", "dense"], "lora_dropout": 0.5}),
        ("classifier", {**BERT, "task_type": "SEQ_CLS", "modules_to_save": ["LayerNorm"]}),
        ("gpt2", {"target_modules": ["c_attn", "c_proj", "lm_head"], "fan_in_fan_out": True}),
        ("llama", {"target_modules": "all-linear", "lora_bias": True}),
        ("llama", {"target_modules": ["q_proj"], "modules_to_save": ["embed_tokens", "lm_head"]}),
        ("opt", {"target_modules": ["q_proj", "fc1"]}),
        ("t5", {"target_modules": ["q", "v", "embed_tokens"]}),
        ("bart", {"target_modules": ["q_proj", "v_proj"]}),
    ],
)
def test_an_adapter_beside_the_weights_is_applied(tmp_path, kind, lora):
    plain, tokenizer = tiny.save(tmp_path, kind)
    model = adapted(plain, **lora)
    before, _ = embed(tmp_path)
    model.save_pretrained(tmp_path)

    arrays, notices = embed(tmp_path)

    assert_layers_equal(arrays, states(model, tokenizer, "gpt2" if kind == "opt" else kind))
    assert np.abs(arrays["hidden.3"] - before["hidden.3"]).max() > 0.01
    assert "--member model.safetensors" in notices["adapter-applied"]


def test_naming_the_weights_leaves_the_adapter_out_and_says_so(base):
    folder, plain, tokenizer = base
    adapted(plain, **BERT).save_pretrained(folder)
    arrays, notices = embed(folder, member="model.safetensors")
    assert_layers_equal(arrays, tiny.hidden_states(plain, tokenizer, WORDS))
    assert "adapter-left-out" in notices


def test_an_adapter_in_an_inner_folder_is_applied_when_named(base):
    folder, plain, tokenizer = base
    (model := adapted(plain, **BERT)).save_pretrained(folder / "german")
    assert "adapter-left-out" in embed(folder)[1]
    assert_layers_equal(embed(folder, member="german")[0], states(model, tokenizer))


def test_of_several_adapters_one_must_be_chosen(base, tmp_path):
    for name in ("de", "tr"):
        adapted(base[1], **BERT).save_pretrained(tmp_path / "adapters" / name)
    with pytest.raises(SeveralModelsError, match="de, tr"):
        embed(tmp_path / "adapters")


def test_an_adapter_inside_the_weights_needs_its_config(base):
    folder, plain, tokenizer = base
    model = adapted(plain, **BERT, modules_to_save=["LayerNorm"])
    (folder / "model.safetensors").unlink()
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    with pytest.raises(InputError, match=r"without its adapter_config\.json"):
        embed(folder)
    model.peft_config["default"].save_pretrained(folder)
    assert_layers_equal(embed(folder)[0], states(model, tokenizer))


@pytest.mark.parametrize("form", ["folder", "file", "archive", "lightning", "trainable"])
def test_an_adapter_as_a_checkpoint_replaces_the_model_s_own(base, tmp_path, form):
    folder, plain, tokenizer = base
    adapted(plain, seed=1, **BERT).save_pretrained(folder)
    model = adapted(plain, seed=2, **BERT)
    model.save_pretrained(path := tmp_path / "checkpoint-2")
    weights = {f"net.{key}": tensor for key, tensor in model.state_dict().items()}
    if form == "file":
        path /= "adapter_model.safetensors"
    elif form == "archive":
        tokenizer.save_pretrained(path)
        path = shutil.make_archive(path, "zip", path)
    elif form == "lightning":
        torch.save({"state_dict": weights, "epoch": 2}, path := tmp_path / "epoch2.ckpt")
    elif form == "trainable":
        torch.save({k: v for k, v in weights.items() if "lora" in k}, path := tmp_path / "lora.pt")
    assert_layers_equal(embed(folder, checkpoint=path)[0], states(model, tokenizer))


def test_an_adapter_trained_without_the_head_fits_the_model_that_has_one(base, tmp_path):
    folder, plain, tokenizer = base
    (model := adapted(plain.bert, **BERT)).save_pretrained(tmp_path / "adapter")
    arrays, notices = embed(folder, checkpoint=tmp_path / "adapter")
    assert_layers_equal(arrays, states(model, tokenizer))
    assert "applied to the weights of base" in notices["adapter-applied"]


def test_a_run_s_adapters_are_not_added_to_its_merged_result(base):
    folder, plain, _ = base
    (model := adapted(plain, **BERT)).save_pretrained(folder / "checkpoint-5")
    model.merge_and_unload().save_pretrained(folder)
    for options in ({"checkpoint": folder / "checkpoint-5"}, {"member": "checkpoint-5"}):
        with pytest.raises(InputError, match="holds only an adapter"):
            embed(folder, **options)


def test_an_adapter_may_bring_new_pieces(base):
    folder, plain, tokenizer = base
    tokenizer = copy.deepcopy(tokenizer)
    tokenizer.add_tokens([*(f"filler{n}" for n in range(400)), "Hundehaus"])
    plain.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    model = adapted(plain, target_modules=["word_embeddings", "query"])
    model.save_pretrained(folder, save_embedding_layers=True)
    tokenizer.save_pretrained(folder)
    assert_layers_equal(embed(folder)[0], states(model, tokenizer))


def test_an_adapter_of_the_decoder_alone_is_said_to_change_nothing(tmp_path):
    plain, _ = tiny.save(tmp_path, "t5")
    adapted(plain, target_modules=r"decoder.*\.q").save_pretrained(tmp_path)
    assert "adapter-without-effect" in embed(tmp_path)[1]


def test_the_fingerprint_covers_the_adapter_and_its_strength(base):
    folder, plain, _ = base
    seen = [fingerprint(folder)]
    for seed in (1, 2):
        adapted(plain, seed=seed, **BERT).save_pretrained(folder)
        seen.append(fingerprint(folder))
    edit_json(folder / "adapter_config.json", lora_alpha=7)
    assert len({*seen, fingerprint(folder)}) == 4


@pytest.mark.parametrize("dora", [False, True])
def test_a_loaded_peft_model(dora):
    plain, tokenizer = tiny.build("bert")
    model = adapted(plain, **BERT, use_dora=dora)
    assert_layers_equal(embed((model, tokenizer))[0], states(model, tokenizer))
    with model.disable_adapter():
        without = fingerprint((model, tokenizer))
    assert without != fingerprint((model, tokenizer))


PROMPT = {"task_type": "FEATURE_EXTRACTION", "num_virtual_tokens": 2}
IA3 = {"target_modules": ["value"], "feedforward_modules": []}


def test_a_loaded_prompt_is_refused():
    plain, tokenizer = tiny.build("bert")
    with pytest.raises(InputError, match="PromptTuningConfig"):
        embed((adapted(plain, peft.PromptTuningConfig(**PROMPT)), tokenizer))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (peft.LoraConfig(**BERT, use_dora=True), "use_dora.*merge_and_unload"),
        (peft.LoraConfig(**BERT, init_lora_weights="pissa"), "pissa.*merge_and_unload"),
        (peft.LoraConfig(**BERT, trainable_token_indices=[5]), "trainable_token_indices"),
        (peft.IA3Config(**IA3), "IA3.*merge_and_unload"),
        (peft.PromptTuningConfig(**PROMPT), "PROMPT_TUNING.*probe its model without it"),
    ],
)
def test_what_cannot_be_applied_is_refused(base, settings, message):
    folder, plain, _ = base
    adapted(plain, settings).save_pretrained(folder)
    with pytest.raises(InputError, match=message):
        embed(folder)


@pytest.mark.parametrize("settings", [peft.IA3Config(**IA3), peft.PromptTuningConfig(**PROMPT)])
def test_other_adapters_inside_the_weights_are_refused(base, tmp_path, settings):
    torch.save(adapted(base[1], settings).state_dict(), tmp_path / "tuned.pt")
    with pytest.raises(InputError, match="an adapter that Linspector cannot apply"):
        embed(base[0], checkpoint=tmp_path / "tuned.pt")


def test_two_adapters_inside_the_weights_are_refused(base, tmp_path):
    folder, plain, _ = base
    (model := adapted(plain, **BERT)).save_pretrained(folder)
    model.add_adapter("second", peft.LoraConfig(r=2, **BERT))
    torch.save(model.state_dict(), tmp_path / "both.pt")
    with pytest.raises(InputError, match="several adapters"):
        embed(folder, checkpoint=tmp_path / "both.pt")


@pytest.mark.parametrize(
    ("kind", "changes", "targets"),
    [
        ("bert", {"hidden_size": 32}, ["query"]),
        ("bert", {"num_hidden_layers": 4}, ["query"]),
        ("gpt2", {}, ["c_attn"]),
    ],
)
def test_another_model_s_adapter_is_refused(base, kind, changes, targets):
    adapted(tiny.build(kind, **changes)[0], target_modules=targets).save_pretrained(base[0])
    with pytest.raises(InputError, match="belongs to another model"):
        embed(base[0])


@pytest.mark.parametrize(
    ("lost", "message"),
    [
        ("adapter_config.json", "without its adapter_config"),
        ("adapter_model.safetensors", "no ada"),
    ],
)
def test_half_an_adapter_is_refused(base, lost, message):
    adapted(base[1], **BERT).save_pretrained(base[0])
    (base[0] / lost).unlink()
    with pytest.raises(InputError, match=message):
        embed(base[0])


def test_a_path_in_an_adapter_s_config_is_never_read(base, tmp_path, monkeypatch):
    adapted(base[1], **BERT).save_pretrained(tmp_path / "adapter")
    monkeypatch.chdir(tmp_path)
    for path in (str(base[0]), "../base", "./base", "base"):
        edit_json(tmp_path / "adapter/adapter_config.json", base_model_name_or_path=path)
        with pytest.raises(InputError, match=r"holds only an adapter.*as a checkpoint"):
            probing.layers(tmp_path / "adapter")


def test_other_weights_inside_the_encoder_are_named(base):
    path = base[0] / "model.safetensors"
    assert not embed(base[0])[1]
    weights = {key: tensor.clone() for key, tensor in load_file(path).items()}
    save_file({**weights, "bert.embeddings.language.weight": torch.ones(2, 16)}, path)
    assert "embeddings.language.weight" in embed(base[0])[1]["unused-weights"]
