"""A GPT-2 that has a noun's number in two directions: it uses one, and only stores the other."""

from itertools import product

import torch
import transformers as tf
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.probing_data.agreement_treebanks import VERBS, regular

NOUNS = ["".join(letters) for letters in product("bdk", "aeiou", "nt")]
WIDTH = 64
# Each sums to zero, so that layer normalisation only scales it.
USED, STORED, CHOICE, CONSTANT = (
    torch.eye(WIDTH)[at] - torch.eye(WIDTH)[at + 1] for at in (0, 2, 4, 6)
)


def treebank(nouns=NOUNS):
    return regular(nouns, attractors=[("cat", "Sing"), ("cat", "Plur")])


def planted(*, reads=USED):
    """The second of its three blocks copies a noun's number to the later positions."""
    plain = ["<s>", "<unk>", "the", "near", "cat", "cats", "."]
    verbs = [form for forms in VERBS.values() for form in forms]
    nouns = [noun + ending for noun in NOUNS for ending in ("", "s")]
    vocabulary = {word: at for at, word in enumerate([*plain, *verbs, *nouns])}
    words = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = tf.PreTrainedTokenizerFast(
        tokenizer_object=words, bos_token="<s>", unk_token="<unk>"
    )
    config = tf.GPT2Config(
        vocab_size=len(vocabulary),
        n_embd=WIDTH,
        n_layer=3,
        n_head=1,
        n_positions=16,
        tie_word_embeddings=False,
        bos_token_id=0,
        eos_token_id=0,
    )
    model = tf.GPT2LMHeadModel(config).eval().requires_grad_(False)
    for name, weight in model.named_parameters():
        weight.fill_(1 if "ln_" in name and name.endswith("weight") else 0)
    embeddings, attention = model.transformer.wte.weight, model.transformer.h[1].attn
    embeddings += CONSTANT
    noise = torch.randn(len(vocabulary), WIDTH - 8, generator=torch.Generator().manual_seed(0))
    embeddings[:, 8:] = noise / 20
    for sign, first in [(-1, 0), (1, 1)]:
        embeddings[[vocabulary[each] for each in nouns[first::2]]] += sign * (USED + STORED)
        model.lm_head.weight[[vocabulary[each] for each in verbs[first::2]]] = sign * CHOICE
    attention.c_attn.weight[:, 2 * WIDTH] = reads  # as a value; attention is uniform
    attention.c_proj.weight[0] = CHOICE
    return model, tokenizer
