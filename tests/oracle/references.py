"""The output of each module of a real model, with one row for each word that is asked about."""

import copy
import re

import numpy as np
import torch
from allennlp.modules.encoder_base import _EncoderBase
from torch.nn.utils.rnn import PackedSequence, pad_packed_sequence

from tests.oracle.text import ASKED_SENTENCES, WORDS

# These have no output for each word: they see characters, pieces, time steps or pairs of words.
NOT_BY_WORD = re.compile(
    r"token_embedder_\w+\.(?!_projection$|_elmo._elmo_lstm.(_token_embedder|_elmo_lstm)$)"
    r"|linearity|cell$|dropout|activation|attention|similarity|bilinear|conv_layer|crf|loss|^$"
)


def record(real):
    """By layer: rows for the single words, then for each sentence's words."""
    sentences = [[word] for word in WORDS] + [text.split() for text in ASKED_SENTENCES]
    outputs = [_by_word(real, words) for words in sentences]
    return {name: np.concatenate([output[name] for output in outputs]) for name in outputs[0]}


def _by_word(real, words):
    instance = real.instance(words)
    outputs = _outputs(real.model, instance)
    outputs.update(_hidden_states(real.model, instance))
    spans = _spans(instance, words)
    rows = {}
    for name, output in outputs.items():
        if output.dim() == 2:  # of the whole sentence
            rows[name] = output.numpy().repeat(len(words), axis=0)
        else:
            tokens = output[0, 1:] if re.match("(head|child)_", name) else output[0]  # sentinel
            rows[name] = np.stack([tokens[span].mean(dim=0).numpy() for span in spans])
    return rows


def _spans(instance, words):
    field = next(iter(instance.fields.values()))
    if field.tokens[0].text == "[CLS]":
        text = " ".join(words)
        owners = [None if t.idx is None else text[: t.idx].count(" ") for t in field.tokens]
        return [[n for n, owner in enumerate(owners) if owner == i] for i in range(len(words))]
    indexer = next(iter(field._token_indexers.values()))
    marked = field.tokens[0].text == "@start@" or bool(getattr(indexer, "_start_tokens", None))
    return [[position + marked] for position in range(len(words))]


def _outputs(model, instance):
    outputs = {}

    def hook_for(name):
        def hook(module, inputs, output):
            for inner, tensor in _tensors(name, module, inputs, output):
                outputs.setdefault(inner, tensor.detach().clone())  # ESIM's premise comes first

        return hook

    hooks = []
    for name, module in model.named_modules():
        if isinstance(module, _EncoderBase):
            module.reset_states()
        if not NOT_BY_WORD.search(name) and name != "tag_projection_layer._module":
            hooks.append(module.register_forward_hook(hook_for(name)))
    model.forward_on_instance(instance)
    for hook in hooks:
        hook.remove()
    return outputs


def _tensors(name, module, inputs, output):
    """The module's output and, for a stack of recurrent layers, those of its layers."""
    if name.endswith("._token_embedder"):
        yield name, output["token_embedding"][:, 1:-1]
    elif name.endswith("._elmo_lstm"):
        yield from ((f"{name}.l{n}", layer[:, 1:-1]) for n, layer in enumerate(output))
    elif name.endswith("._projection"):  # it sees the batch's tokens as one list
        yield name, output.reshape(1, -1, output.shape[-1])
    else:
        yield name, _unpacked(output)
    if isinstance(module, torch.nn.RNNBase) and module.num_layers > 1:
        for count in range(1, module.num_layers + 1):
            yield f"{name}.l{count - 1}", _unpacked(_lowest_layers(module, count)(*inputs))


def _unpacked(output):
    output = output[0] if type(output) is tuple else output
    is_packed = isinstance(output, PackedSequence)
    return pad_packed_sequence(output, batch_first=True)[0] if is_packed else output


def _lowest_layers(rnn, count):
    settings = {"nonlinearity": "relu"} if rnn.mode == "RNN_RELU" else {}
    settings.update(batch_first=True, bidirectional=rnn.bidirectional)
    lower = type(rnn)(rnn.input_size, rnn.hidden_size, num_layers=count, **settings)
    lower.load_state_dict(rnn.state_dict(), strict=False)
    return lower


def _hidden_states(model, instance):
    """What a transformer's embedder gives if one of its hidden states stands in for the last."""
    for name, module in model.named_modules():
        if not name.endswith(".transformer_model"):
            continue
        embedder = ".".join(name.split(".")[:2])
        for number in range(module.config.num_hidden_layers + 1):
            changed = copy.deepcopy(model)
            owner = changed.get_submodule(name.rpartition(".")[0])
            owner._scalar_mix = None
            owner.transformer_model.config.output_hidden_states = True
            owner.transformer_model.register_forward_hook(
                lambda _, __, output, number=number: type(output)(output.hidden_states[number])
            )
            yield f"{name}.hidden.{number}", _outputs(changed, instance)[embedder]
