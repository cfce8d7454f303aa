"""Tiny random transformers with tokenizers trained here, and what `hidden_states` says of them."""

import json
import warnings
from functools import cache

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from probing_data.task import InSentence, in_running_text

# On models this small, threads only wait for each other, and on a busy machine for very long.
torch.set_num_threads(1)

TEXT = [
    "der Hund jagt die Katze in den Garten",
    "die Kinder spielen mit den Hunden vor dem Haus",
    "wir haben den Häusern neue Dächer gegeben , 1 a the",
    "Straße und Straßen führen zum Bahnhof .",
]
WORDS = [
    *dict.fromkeys(" ".join(TEXT).split()),
    "Hundehaus",
    "Hundehauses",
    "Katzengartenbahnhof",
    "dem Haus",
]
IN_SENTENCES = [InSentence(text, n) for text in TEXT for n in range(1, len(text.split()), 2)]
SIZES = {
    "hidden_size": 16,
    "num_hidden_layers": 3,
    "num_attention_heads": 2,
    "vocab_size": 400,
    "initializer_range": 0.2,
    "pad_token_id": 1,
    "bos_token_id": 0,
    "eos_token_id": 2,
}
WIDE = {"intermediate_size": 24, "max_position_embeddings": 64}
GROUPED = {**WIDE, "num_key_value_heads": 1}
# A model's class, its kind of tokenizer, and its other settings.
KINDS = {
    "bert": ("BertForMaskedLM", "wordpiece", WIDE),
    "classifier": ("BertForSequenceClassification", "wordpiece", WIDE),
    "distilbert": ("DistilBertModel", "wordpiece", {"hidden_dim": 24}),
    "albert": ("AlbertModel", "wordpiece", {**WIDE, "embedding_size": 8}),
    "electra": ("ElectraForPreTraining", "wordpiece", {**WIDE, "embedding_size": 8}),
    "mpnet": ("MPNetModel", "wordpiece", WIDE),
    "deberta": ("DebertaV2Model", "unigram", WIDE),
    "modernbert": ("ModernBertForMaskedLM", "wordpiece", WIDE),
    "roberta": ("RobertaForTokenClassification", "framed bytes", WIDE),
    "xlm-roberta": ("XLMRobertaModel", "unigram", WIDE),
    "xlnet": ("XLNetModel", "typed", {"d_inner": 24, "d_head": 8, "d_model": 16, "n_head": 2}),
    "t5": ("T5ForConditionalGeneration", "unigram", {"d_ff": 24, "d_kv": 8}),
    "t5-encoder": ("T5EncoderModel", "unigram", {"d_ff": 24, "d_kv": 8}),
    "bart": ("BartForConditionalGeneration", "framed bytes", {"decoder_layers": 1}),
    "marian": ("MarianMTModel", "unigram", {"decoder_layers": 1, "decoder_start_token_id": 1}),
    "gpt2": ("GPT2LMHeadModel", "bytes", {}),
    "neox": ("GPTNeoXForCausalLM", "bytes", WIDE),
    "opt": ("OPTForCausalLM", "bytes", {"ffn_dim": 24, "word_embed_proj_dim": 8}),
    "bloom": ("BloomForCausalLM", "bytes", {}),
    "llama": ("LlamaForCausalLM", "prepending", GROUPED),
    "mistral": ("MistralForCausalLM", "prepending", {**GROUPED, "sliding_window": 3}),
    "mamba": ("MambaForCausalLM", "bytes", {}),
    "falcon-mamba": ("FalconMambaForCausalLM", "bytes", {}),
    "mamba2": (
        "Mamba2ForCausalLM",
        "bytes",
        {"num_heads": 4, "head_dim": 8, "n_groups": 1, "state_size": 4, "chunk_size": 8},
    ),
    "rwkv": ("RwkvForCausalLM", "bytes", {}),
    "lfm2": (
        "Lfm2ForCausalLM",
        "bytes",
        {**GROUPED, "layer_types": ["conv", "conv", "full_attention"]},
    ),
}
DECODERS = (
    "gpt2",
    "neox",
    "opt",
    "bloom",
    "llama",
    "mistral",
    "mamba",
    "falcon-mamba",
    "mamba2",
    "rwkv",
    "lfm2",
)


def without_added(tokenizer, tokens):
    """A copy in which `tokens` are ordinary pieces."""
    saved = json.loads(tokenizer.to_str())
    added = [token for token in saved["added_tokens"] if token["content"] not in tokens]
    return Tokenizer.from_str(json.dumps({**saved, "added_tokens": added}))


@cache
def tokenizer_of(kind, text=tuple(TEXT)):
    special = {"special_tokens": ["<s>", "<pad>", "</s>", "<unk>"], "show_progress": False}
    template = "<s> $A </s>"
    if kind in ("wordpiece", "typed"):
        tokenizer = Tokenizer(models.WordPiece(unk_token="<unk>"))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        # The trainer numbers these in a random order, and breaks its ties by the numbers.
        inner = sorted({f"##{letter}" for word in " ".join(text).split() for letter in word[1:]})
        tokens = special["special_tokens"] + inner
        trainer = trainers.WordPieceTrainer(vocab_size=90, **{**special, "special_tokens": tokens})
        template = "$A:0 </s>:0 <s>:2" if kind == "typed" else template
    elif kind == "unigram":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.normalizer = normalizers.Replace("\u200b", "")
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.BpeTrainer(vocab_size=60, **special)
    elif kind == "prepending":  # Llama's: a space before a word would be a second one
        tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
        steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        tokenizer.normalizer = normalizers.Sequence(steps)
        tokenizer.pre_tokenizer = pre_tokenizers.Split("▁", "merged_with_next")
        trainer, template = trainers.BpeTrainer(vocab_size=70, **special), "<s> $A"
    else:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(vocab_size=300, initial_alphabet=alphabet, **special)
        template = "$A" if kind == "bytes" else template
    tokenizer.train_from_iterator(text, trainer)
    if kind in ("wordpiece", "typed"):
        tokenizer = without_added(tokenizer, inner)
    elif kind == "unigram":
        # Unigram's own trainer gives other pieces in each process, so these are BPE's.
        pieces = sorted(tokenizer.get_vocab(), key=tokenizer.token_to_id)
        scores = [(piece, -5 - number / 100) for number, piece in enumerate(pieces)]
        tokenizer.model = models.Unigram(scores, unk_id=pieces.index("<unk>"))
    tokenizer.post_processor = processors.TemplateProcessing(
        single=template, special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    names = ["input_ids", "attention_mask", *(["token_type_ids"] if kind == "typed" else [])]
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        bos_token="<s>",
        pad_token="<pad>",
        eos_token="</s>",
        unk_token="<unk>",
        padding_side="left",
        model_input_names=names,
    )


def build(kind, seed=0, **changes):
    """A model and its tokenizer."""
    class_name, tokenizer, settings = KINDS[kind]
    model_class = getattr(transformers, class_name)
    torch.manual_seed(seed)
    config = model_class.config_class(**{**SIZES, **settings, **changes})
    return model_class(config).eval(), tokenizer_of(tokenizer)


def save(folder, kind="bert", seed=0, *, with_tokenizer=True, **changes):
    model, tokenizer = build(kind, seed, **changes)
    model.save_pretrained(folder)
    if with_tokenizer:
        tokenizer.save_pretrained(folder)
    return model, tokenizer


class LastState(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, ids, mask):
        # A ready mask, because transformers' own way to make one cannot be traced.
        bias = (1.0 - mask[:, None, None, :].float()) * -1e9
        return self.model(input_ids=ids, attention_mask=bias).last_hidden_state


def export_onnx(folder, seed=0, *, fixed=False):
    model, tokenizer = build("bert", seed, attn_implementation="eager")
    tokenizer.save_pretrained(folder)
    names = ["input_ids", "attention_mask"]
    axes = {name: {0: "inputs", 1: "length"} for name in [*names, "last_hidden_state"]}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            LastState(model.bert).eval(),
            (torch.ones(2, 48, dtype=torch.long), torch.ones(2, 48, dtype=torch.long)),
            folder / "model.onnx",
            input_names=names,
            output_names=["last_hidden_state"],
            dynamic_axes=None if fixed else axes,
            dynamo=False,
        )


def hidden_states(model, tokenizer, targets, *, pooling="mean", start=False):
    """Layers × targets × width, from each whole sentence by itself and the pieces' offsets."""
    space = " " if "ByteLevel" in str(tokenizer.backend_tokenizer.pre_tokenizer) else ""
    spans = [
        (space + text, first + len(space), end + len(space))
        for text, first, end in map(in_running_text, targets)
    ]
    return states_of_spans(model, tokenizer, spans, pooling=pooling, start=start)


def states_of_spans(model, tokenizer, spans, *, pooling="mean", start=False):
    """The same for texts that are run exactly as given, each with its word's start and end."""
    rows, run = [], None
    for text, first, end in spans:
        inputs = tokenizer(text, return_offsets_mapping=True)
        pieces = enumerate(zip(inputs.tokens(), inputs.pop("offset_mapping"), strict=True), start)
        own = [n for n, (piece, (a, b)) in pieces if a < end and first < b and piece not in "▁Ġ"]
        if start:
            inputs = {"input_ids": [tokenizer.bos_token_id, *inputs["input_ids"]]}
        if text != run:
            states, run = states_of_input(model, **inputs), text
        own = {"mean": own, "first": own[:1], "last": own[-1:]}[pooling]
        rows.append([state[own].mean(0).numpy() for state in states])
    return [np.array(layer) for layer in zip(*rows, strict=True)]


@torch.no_grad()
def states_of_input(model, **inputs):
    encoder = model.get_encoder() if model.config.is_encoder_decoder else model.base_model
    tensors = {name: torch.tensor([values]) for name, values in inputs.items()}
    states = encoder(**tensors, output_hidden_states=True).hidden_states
    if model.config.model_type in ("mamba", "falcon_mamba", "rwkv"):
        # Theirs are the output of each block, and then the last one's again, normalised.
        states = [encoder.embeddings(tensors["input_ids"]), *states[:-2], states[-1]]
    return [state[0] for state in states]


def assert_layers_equal(arrays, expected, tolerance=1e-4):
    assert list(arrays) == [*(f"hidden.{n}" for n in range(len(expected))), "found"]
    for number, layer in enumerate(expected):
        scale = max(1, np.abs(layer).max())
        np.testing.assert_allclose(arrays[f"hidden.{number}"], layer, atol=tolerance * scale)


def edit_json(path, **changes):
    path.write_text(json.dumps({**json.loads(path.read_bytes()), **changes}))
