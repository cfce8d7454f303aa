"""How each type of model wires its parts together."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from probing.report import Notice
from probing.sources.allennlp import tokens
from probing.sources.allennlp.config import Config
from probing.sources.allennlp.convolution import padded_length
from probing.sources.allennlp.embedders import Table
from probing.sources.allennlp.encoders import SEQ2SEQ, SEQ2VEC, Builder, seq2seq, seq2vec
from probing.sources.allennlp.feedforward import feedforward, linear
from probing.sources.allennlp.network import Network
from probing.sources.allennlp.parts import CannotBuild, Part, Site, Taps, choose
from probing.sources.allennlp.text_field import add_text_field
from probing.sources.allennlp.vocabulary import Vocabulary
from probing_data.errors import InputError

PARSER_FEEDFORWARDS = ("head_arc", "child_arc", "head_tag", "child_tag")
ATTENTIONS: dict[str, Callable[[Tensor], Tensor]] = {  # what each takes the dot products of
    "dot_product": lambda vectors: vectors,
    "cosine": partial(normalize, dim=2),
}


def build_network(root: Site) -> Network:
    name, model = root.archive.name, root.config["model"]
    try:
        network = Network(root, _tokenizer(root))
    except CannotBuild as reason:
        raise InputError(f"No layer of {name} can be probed: {reason}.") from None
    ARCHITECTURES.get(model.type(), _other)(network, model)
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
    table = Table(replace(root.at("_pos_tag_embedding"), taps=Taps()))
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


def _esim(network: Network, model: Config) -> None:
    """The sentence is both premise and hypothesis."""
    step = add_text_field(network, "_text_field_embedder", model["text_field_embedder"])
    attention = model["matrix_attention" if "matrix_attention" in model else "similarity_function"]
    for name, build in (
        ("encoder", seq2seq),
        ("projection_feedforward", partial(_compared, attention)),
        ("inference_encoder", seq2seq),
        ("output_feedforward", _summarised),
    ):
        step = network.add(f"_{name}", model[name], build, step)


def _compared(attention: Config, site: Site, width: int) -> Part:
    keys = choose(ATTENTIONS, attention, "attention", "dot_product")
    # AllenNLP multiplies by the root of the width, where others divide by it.
    scale = width**0.5 if attention.get("scale_output", False) else 1.0
    above = feedforward(site, 4 * width)

    def run(own: Tensor) -> Tensor:
        other = (scale * keys(own) @ keys(own).mT).softmax(dim=2) @ own
        return above.run(torch.cat([own, other, own - other, own * other], dim=2))

    return Part(above.width, run)


def _summarised(site: Site, width: int) -> Part:
    above = feedforward(site, 4 * width)

    def run(inputs: Tensor) -> Tensor:
        return above.run(torch.cat([inputs.mean(dim=1), inputs.amax(dim=1)] * 2, dim=1)[:, None])

    return Part(above.width, run)


def _classifier(network: Network, model: Config) -> None:
    step = add_text_field(network, "_text_field_embedder", model["text_field_embedder"])
    if "seq2seq_encoder" in model:
        step = network.add("_seq2seq_encoder", model["seq2seq_encoder"], seq2seq, step)
    step = network.add("_seq2vec_encoder", model["seq2vec_encoder"], _sentence_encoder, step)
    if "feedforward" in model:
        network.add("_feedforward", model["feedforward"], feedforward, step)


def _sentence_encoder(site: Site, width: int) -> Part:
    encoder = seq2vec(site, width)
    if not encoder.reach:
        return encoder
    if site.config.type() != "cnn":
        raise CannotBuild(f"Linspector builds '{site.config.type()}' only over characters")
    indexers = tokens.indexers(site.archive)
    least = max(indexers[name].get("token_min_padding_length", 0) for name in indexers.values)

    def run(inputs: Tensor) -> Tensor:
        length = inputs.shape[1]
        return encoder.run(pad(inputs, (0, 0, 0, padded_length(encoder, length, least) - length)))

    return Part(encoder.width, run)


def _other(network: Network, model: Config) -> None:
    """Any model has a text field embedder, and nearly any has an encoder that reads it."""
    name, kind = network.root.archive.name, model.type()
    modules = {key.partition(".")[0] for key in network.root.weights}

    def path_of(key: str) -> str:
        return key if key in modules else f"_{key}"

    fields = [
        key
        for key in model.values
        if key.endswith(("embedder", "embeddings")) and path_of(key) in modules
    ]
    if not fields:
        raise InputError(
            f"{name} is a model of the type '{kind}', and Linspector finds no text field embedder "
            f"in it. It reads those that have one, and knows the types {', '.join(ARCHITECTURES)}."
        )
    step = add_text_field(network, path_of(fields[0]), model[fields[0]])
    key = next((key for key in OTHER_ENCODERS if key in model), None)
    if key:
        network.add(path_of(key), model[key], partial(_guessed, key), step)
    unused = sorted(modules - {path_of(fields[0]), path_of(key or fields[0])})
    text = f"Linspector does not know how a model of the type '{kind}' is wired."
    if key and path_of(key) not in network.left_out:
        text += f" Its {path_of(key)} is taken to read the output of {path_of(fields[0])}."
    if unused:
        text += f" Its other parts are left out: {', '.join(unused)}."
    network.root.notices.append(Notice("unknown-part", text))


def _guessed(key: str, site: Site, width: int) -> Part:
    for_sentences = key == "seq2vec_encoder" or site.config.type() in SEQ2VEC.keys() - SEQ2SEQ
    build: Builder = _sentence_encoder if for_sentences else seq2seq
    try:
        return build(site, width)
    except InputError:
        raise CannotBuild("its weights do not fit the embedder's output alone") from None


OTHER_ENCODERS = ("seq2seq_encoder", "encoder", "seq2vec_encoder")
ARCHITECTURES: dict[str, Callable[[Network, Config], None]] = {
    "simple_tagger": _tagger,
    "crf_tagger": _tagger,
    "biaffine_parser": _parser,
    "esim": _esim,
    "basic_classifier": _classifier,
}
