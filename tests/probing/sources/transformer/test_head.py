"""Sentence scores against minicons, and the models that can give none."""

import copy
import math
from contextlib import ExitStack

import peft
import pytest
import torch
import transformers as tf
from minicons import scorer

import probing
from probing.sources import open_source
from probing.sources.transformer import predictions, products, scoring
from probing.spec import Options
from probing_data.errors import InputError
from tests.probing.sources.neural import tiny

SENTENCES = [
    *tiny.TEXT,
    "der Hund jagt die Katzen in den Garten",
    "der Hund jagen die Katze",
    "der Hund",
    "die Hundehauses spielen",
    "a",
]
MASKED = ["Bert", "DistilBert", "Albert", "Electra", "Roberta", "DebertaV2", "ModernBert"]


def with_mask(kind):
    tokenizer = copy.deepcopy(tiny.tokenizer_of(kind))
    tokenizer.add_special_tokens({"mask_token": "<mask>", "cls_token": "<s>", "sep_token": "</s>"})
    tokenizer.padding_side = "right"
    return tokenizer


def masked_model(family="Bert", seed=0):
    kind = getattr(tf, f"{family}ForMaskedLM")
    torch.manual_seed(seed)
    model = kind(kind.config_class(**tiny.SIZES, **tiny.WIDE)).eval()
    return model, with_mask("framed bytes" if family == "Roberta" else "wordpiece")


def opened(model, **options):
    return open_source(model, Options(**options), ExitStack())


def scores(model, sentences=SENTENCES):
    with (model if hasattr(model, "check_head") else opened(model)).session_with_head() as session:
        return session.log_probabilities(sentences).values


def by_minicons(model, tokenizer, sentences=SENTENCES):
    tokenizer, total = copy.deepcopy(tokenizer), lambda pieces: pieces.sum().item()
    if "MaskedLM" in type(model).__name__:
        oracle = scorer.MaskedLMScorer(model, tokenizer=tokenizer)
        # Given text, it would call a method that transformers 5 has dropped.
        encoded = tokenizer(sentences, padding=True)
        return oracle.sequence_score(encoded, total, PLL_metric="within_word_l2r")
    adds_start = tokenizer("a")["input_ids"][0] == tokenizer.bos_token_id
    oracle = scorer.IncrementalLMScorer(model, tokenizer=tokenizer)
    return oracle.sequence_score(sentences, total, bos_token=not adds_start)


def near(expected):
    return pytest.approx(expected, abs=1e-3, rel=0)


def save(folder, model, tokenizer):
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("kind", [*tiny.DECODERS[:7], "rwkv", "lfm2", *MASKED])
def test_scores_equal_minicons(tmp_path, kind):
    pair = masked_model(kind) if kind in MASKED else tiny.build(kind)
    folder, live = save(tmp_path, *pair), scores(pair)
    expected = by_minicons(*pair)
    assert scores(folder) == near(expected)
    assert live == near(expected)


@pytest.mark.parametrize(("kind", "shares"), [("gpt2", True), ("llama", True), ("mistral", False)])
def test_beginnings_are_shared_where_that_is_exact(monkeypatch, kind, shares):
    verdicts, trial = [], predictions._takes_trees
    monkeypatch.setattr(predictions, "_takes_trees", lambda *given: verdicts.append(trial(*given)))
    scores(tiny.build(kind))
    assert verdicts == [shares]


@pytest.mark.parametrize("kind", ["gpt2", "Bert"])
def test_nothing_depends_on_order_batches_or_other_sentences(monkeypatch, kind):
    pair = masked_model() if kind == "Bert" else tiny.build(kind)
    together = scores(pair)
    assert scores(pair, SENTENCES[::-1]) == together[::-1]
    assert scores(pair, SENTENCES[4:5]) == near(together[4:5])
    monkeypatch.setattr(scoring, "PIECES_AT_ONCE", 20)
    monkeypatch.setitem(scoring.BATCH_TOKENS, "cpu", 16)
    assert scores(pair) == near(together)


def test_a_sentence_is_never_cut_and_is_composed():
    values = scores(masked_model(), ["der Hund " * 40, "", "Häusern", "Ha\u0308usern"])
    assert math.isnan(values[0])
    assert math.isnan(values[1])
    assert values[2] == values[3] < 0


def test_an_empty_sentence_is_refused():
    with pytest.raises(InputError, match="Sentence 2 of 2 is empty"):
        probing.log_probabilities(masked_model(), ["der Hund", ""])


@pytest.mark.parametrize(("end", "start"), [("</s>", "</s>"), (None, "\n")])
def test_a_decoder_without_a_start_token(end, start):
    model, tokenizer = tiny.build("gpt2", bos_token_id=None)
    tokenizer = copy.deepcopy(tokenizer)
    tokenizer.bos_token, tokenizer.eos_token = None, end
    result = opened((model, tokenizer)).session_with_head().log_probabilities(["der Hund"])
    ids = torch.tensor([tokenizer(start)["input_ids"] + tokenizer("der Hund")["input_ids"]])
    assert result.values == near([-model(ids, labels=ids).loss.item() * (ids.shape[1] - 1)])
    assert ("</s>" if end else "a line break") in result.notices[0].text


def test_a_tokenizer_written_in_python_has_the_same_words(tmp_path):
    model, fast = masked_model()
    pieces = sorted(fast.get_vocab(), key=fast.get_vocab().get)
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    special = {f"{role}_token": getattr(fast, f"{role}_token") for role in ("unk", "cls", "sep")}
    slow = tf.BertJapaneseTokenizer(
        tmp_path / "vocab.txt", pad_token="<pad>", mask_token="<mask>", **special
    )
    assert not slow.is_fast
    assert scores((model, slow)) == near(scores((model, fast)))


@pytest.mark.parametrize("kind", ["neox", "Bert"])
def test_a_checkpoint_brings_its_own_head(tmp_path, kind):
    build = masked_model if kind == "Bert" else lambda seed: tiny.build(kind, seed)
    source, other = opened(save(tmp_path / "model", *build(seed=0))), build(seed=1)
    wrapped = {f"model.{key}": tensor for key, tensor in other[0].state_dict().items()}
    torch.save({"state_dict": wrapped}, tmp_path / "last.ckpt")
    for checkpoint in (tmp_path / "last.ckpt", other[0].state_dict()):
        assert scores(source.own_checkpoint(checkpoint)) == near(by_minicons(*other))
    with pytest.raises(InputError, match="head would be random"):
        source.own_checkpoint(other[0].base_model.state_dict()).check_head()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_lora_adapter_changes_the_head_too(tmp_path):
    model, tokenizer = tiny.save(tmp_path, "llama")
    plain = scores(tmp_path)
    settings = peft.LoraConfig(
        task_type="CAUSAL_LM", target_modules=["q_proj", "lm_head"], init_lora_weights=False
    )
    adapted = peft.get_peft_model(model, settings).eval()
    adapted.save_pretrained(tmp_path, save_embedding_layers=False)
    expected = by_minicons(adapted, tokenizer)
    assert scores(tmp_path) == near(expected) != plain
    assert scores((adapted, tokenizer)) == near(expected)
    tiny.edit_json(tmp_path / "adapter_config.json", task_type="SEQ_CLS")
    with pytest.raises(InputError, match="trained for SEQ_CLS"):
        opened(tmp_path).check_head()


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("classifier", "its class is BertForSequenceClassification"),
        ("mpnet", "its class is MPNetModel"),
        ("electra", "discriminator"),
        ("t5", "encoder-decoder"),
        ("bart", "encoder-decoder"),
    ],
)
def test_a_model_without_a_head_is_refused(tmp_path, kind, reason):
    pair = tiny.save(tmp_path, kind)
    with pytest.raises(InputError, match=reason):
        opened(tmp_path).check_head()
    with pytest.raises(InputError, match="cannot score sentences"):
        opened(pair).check_head()


def test_a_head_that_only_the_config_promises_is_refused(tmp_path):
    tiny.save(tmp_path / "bare", "mpnet")
    tiny.edit_json(tmp_path / "bare/config.json", architectures=["MPNetForMaskedLM"])
    with pytest.raises(InputError, match=r"lack lm_head\."):
        opened(tmp_path / "bare").check_head()
    (tmp_path / "bare/modules.json").write_text("[]")
    with pytest.raises(InputError, match="sentence-transformers"):
        opened(tmp_path / "bare").check_head()
    model, tokenizer = tiny.build("gpt2")
    tied = save(tmp_path / "tied", tf.GPT2ForSequenceClassification(model.config), tokenizer)
    tiny.edit_json(tied / "config.json", architectures=None)
    with pytest.raises(InputError, match=r"another head, score\.weight"):
        opened(tied).check_head()


def test_a_made_up_head_on_a_trained_encoder_is_refused(tmp_path):
    model, tokenizer = masked_model()
    torch.nn.init.normal_(model.bert.embeddings.LayerNorm.bias)
    for given in ((model, tokenizer), save(tmp_path, model, tokenizer)):
        with pytest.raises(InputError, match="head is untrained"):
            opened(given).check_head()


def test_a_decoder_that_sees_ahead_and_static_vectors_are_refused():
    model, tokenizer = tiny.build("xlnet")
    with pytest.raises(InputError, match="sees the words that follow"):
        scores((tf.XLNetLMHeadModel(model.config), tokenizer))
    with pytest.raises(InputError, match="only vectors"):
        opened({"Hund": [1.0, 2.0]}).check_head()


def test_the_head_is_part_of_a_live_models_identity_and_the_session_still_embeds():
    pair = tiny.build("neox")
    with opened(pair).session_with_head() as session:
        before, vectors = session.identity, session.embed(tiny.WORDS, ["hidden.2"]).vectors
    plain = opened(pair).session().embed(tiny.WORDS, ["hidden.2"]).vectors
    assert (vectors["hidden.2"] == plain["hidden.2"]).all()
    torch.nn.init.normal_(pair[0].get_output_embeddings().weight)
    assert opened(pair).identify_with_head() != before


@pytest.mark.parametrize("kind", ["gpt2", "llama", "Bert"])
def test_onednn_gives_the_same_products(monkeypatch, kind):
    pair = masked_model() if kind == "Bert" else tiny.build(kind)
    for weight in pair[0].parameters():  # biases start at zero
        torch.nn.init.normal_(weight, std=0.3)
    monkeypatch.setattr(products, "FEWEST_PRODUCTS", 0)
    assert scores(pair) == near(by_minicons(*pair))
