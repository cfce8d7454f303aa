"""Encoders by their type in the config: to a vector for each token, or to one for them all."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from probing.sources.allennlp import recurrent
from probing.sources.allennlp.convolution import Cnn, cnn, highway_cnn
from probing.sources.allennlp.feedforward import feedforward, linear
from probing.sources.allennlp.parts import CannotBuild, Part, Site, chain, choose
from probing.sources.allennlp.tokens import indexers
from probing.sources.allennlp.torch_rnn import TORCH_RNNS, torch_rnn

Builder: TypeAlias = Callable[[Site, int], Part]
"""Builds the part at a site for inputs of a width."""

RECURRENT = {
    **dict.fromkeys(TORCH_RNNS, torch_rnn),
    "augmented_lstm": recurrent.augmented_lstm,
    "alternating_lstm": recurrent.alternating_lstm,
    "stacked_bidirectional_lstm": recurrent.stacked_bidirectional_lstm,
}


def seq2seq(site: Site, width: int) -> Part:
    return choose(SEQ2SEQ, site.config, "encoder")(site, width)


def seq2vec(site: Site, width: int) -> Part:
    return choose(SEQ2VEC, site.config, "encoder")(site, width)


def sentence_encoder(site: Site, width: int) -> Part:
    """A seq2vec encoder over words. The `run` of a CNN is a `Cnn`."""
    encoder = seq2vec(site, width)
    if not encoder.reach:
        return encoder
    if site.config.type() != "cnn" or not isinstance(encoder.run, Cnn):
        raise CannotBuild(f"Linspector builds '{site.config.type()}' only over characters")
    configs = indexers(site.archive)
    least = max(configs[name].get("token_min_padding_length", 0) for name in configs.values)
    return Part(encoder.width, replace(encoder.run, padded_to=least))


def _states(site: Site, width: int) -> Part:
    return RECURRENT[site.config.type()](site.at("_module"), width).part


def _composed(site: Site, width: int) -> Part:
    parts: list[Part] = []
    for index, config in enumerate(site.config.sections("encoders")):
        inner = site.at(f"encoder{index}", config)
        parts.append(inner.offered(seq2seq(inner, chain(parts, width).width)))
    return chain(parts, width)


def _feedforward(site: Site, width: int) -> Part:
    return feedforward(site.at("_feedforward", site.config["feedforward"]), width)


def _final_states(site: Site, width: int) -> Part:
    encoder = RECURRENT[site.config.type()](site.at("_module"), width)
    return Part(encoder.part.width, encoder.final_states)


def _bag(site: Site, width: int) -> Part:
    if site.config.get("averaged", False):
        return Part(width, lambda inputs: inputs.mean(dim=1, keepdim=True))
    return Part(width, lambda inputs: inputs.sum(dim=1, keepdim=True))


def _cls_pooler(site: Site, width: int) -> Part:
    last = site.config.get("cls_is_last_token", False)
    return Part(width, lambda inputs: inputs[:, -1:] if last else inputs[:, :1])


def _bert_pooler(site: Site, width: int) -> Part:
    layer = site.at("pooler.dense")
    dense = layer.offered(linear(layer, width))
    return Part(dense.width, lambda inputs: dense.run(inputs[:, :1]).tanh())


SEQ2SEQ: dict[str, Builder] = {
    **dict.fromkeys(RECURRENT, _states),
    "compose": _composed,
    "feedforward": _feedforward,
    "pass_through": lambda site, width: chain([], width),
}
SEQ2VEC: dict[str, Builder] = {
    **dict.fromkeys(RECURRENT, _final_states),
    "cnn": cnn,
    "cnn-highway": highway_cnn,
    "boe": _bag,
    "bag_of_embeddings": _bag,
    "cls_pooler": _cls_pooler,
    "bert_pooler": _bert_pooler,
}
