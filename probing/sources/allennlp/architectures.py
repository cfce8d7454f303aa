"""How each type of model wires its parts together."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch

from probing.schema import Notice
from probing.sources.allennlp import tokens
from probing.sources.allennlp.config import Config
from probing.sources.allennlp.embedders import Table
from probing.sources.allennlp.encoders import sentence_encoder, seq2seq
from probing.sources.allennlp.esim import esim
from probing.sources.allennlp.feedforward import feedforward, linear
from probing.sources.allennlp.guessing import guess
from probing.sources.allennlp.network import Network
from probing.sources.allennlp.parts import CannotBuild, Part, Site, Taps
from probing.sources.allennlp.text_field import add_text_field
from probing.sources.allennlp.vocabulary import Vocabulary
from probing_data.errors import InputError

PARSER_FEEDFORWARDS = ("head_arc", "child_arc", "head_tag", "child_tag")


def build_network(root: Site) -> Network:
    name, model = root.archive.name, root.config["model"]
    try:
        network = Network(root, _tokenizer(root))
    except CannotBuild as reason:
        raise InputError(f"No layer of {name} can be probed: {reason}.") from None
    ARCHITECTURES.get(model.type(), guess)(network, model)
    if not network.steps:
        raise InputError(f"No layer of {name} can be probed. {network.causes}")
    return network


def _tokenizer(root: Site) -> tokens.Tokenizer:
    if tokens.tokenizer_config(root.archive).type() != "pretrained_transformer":
        return tokens.whole_words(root.archive)
    from probing.sources.allennlp.pieces import word_pieces  # slow to import

    return word_pieces(root.archive)


def _tagger(network: Network, model: Config) -> None:
    step = add_text_field(network, "text_field_embedder", model["text_field_embedder"])
    step = network.add("encoder", model["encoder"], seq2seq, step)
    if "feedforward" in model:
        step = network.add("_feedforward", model["feedforward"], feedforward, step)
    network.add("tag_projection_layer", model, _tag_projection, step)


def _tag_projection(site: Site, width: int) -> Part:
    return linear(site.at("_module"), width)


def _parser(network: Network, model: Config) -> None:
    step = add_text_field(network, "text_field_embedder", model["text_field_embedder"])
    encoder = partial(_untagged_encoder, network.root) if "pos_tag_embedding" in model else seq2seq
    step = network.add("encoder", model["encoder"], encoder, step)
    for name in PARSER_FEEDFORWARDS:
        config = model[f"{name.partition('_')[2]}_feedforward"]
        build = partial(feedforward, default_activation="elu")
        network.add(f"{name}_feedforward", config, build, step)


def _untagged_encoder(root: Site, site: Site, width: int) -> Part:
    """True tags would hand the probe its answers, so every word gets the unknown one."""
    table = Table(
        replace(
            root.at("_pos_tag_embedding", root.config["model"]["pos_tag_embedding"]), taps=Taps()
        )
    )
    tag = table([[Vocabulary(site.archive, "pos").unknown]])
    encoder = seq2seq(site, width + table.width)
    text = (
        f"The parser {site.archive.name} reads a part-of-speech tag with each word. Every word is "
        "given the unknown tag, so that its layers show only what it makes of the words."
    )
    site.notices.append(Notice("assumption", text))
    return Part(
        encoder.width,
        lambda words: encoder.run(torch.cat([words, tag.expand(*words.shape[:2], -1)], dim=2)),
    )


def _classifier(network: Network, model: Config) -> None:
    step = add_text_field(network, "_text_field_embedder", model["text_field_embedder"])
    if "seq2seq_encoder" in model:
        step = network.add("_seq2seq_encoder", model["seq2seq_encoder"], seq2seq, step)
    step = network.add("_seq2vec_encoder", model["seq2vec_encoder"], sentence_encoder, step)
    if "feedforward" in model:
        network.add("_feedforward", model["feedforward"], feedforward, step)


ARCHITECTURES: dict[str, Callable[[Network, Config], None]] = {
    "simple_tagger": _tagger,
    "crf_tagger": _tagger,
    "biaffine_parser": _parser,
    "esim": esim,
    "basic_classifier": _classifier,
}
