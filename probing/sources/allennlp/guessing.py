"""A model of an unknown type: it has a text field embedder, and most likely an encoder on top."""

from functools import partial

from probing.schema import Notice
from probing.sources.allennlp.config import Config
from probing.sources.allennlp.encoders import SEQ2SEQ, SEQ2VEC, sentence_encoder, seq2seq
from probing.sources.allennlp.network import Network
from probing.sources.allennlp.parts import CannotBuild, Part, Site
from probing.sources.allennlp.text_field import add_text_field
from probing_data.errors import InputError

ENCODERS = ("seq2seq_encoder", "encoder", "seq2vec_encoder")


def guess(network: Network, model: Config) -> None:
    root, kind = network.root, model.type()
    modules = {key.partition(".")[0] for key in root.weights}
    # A model keeps each part under its name in the config, with or without an underscore.
    paths = {key: key if key in modules else f"_{key}" for key in model.values}
    fields = {key.partition(".")[0] for key in root.weights if ".token_embedder_" in key}
    field = next((key for key, path in paths.items() if path in fields), None)
    if field is None:
        raise InputError(
            f"{root.archive.name} is a model of the type '{kind}', in which Linspector finds no "
            "text field embedder, so it cannot give the model any words."
        )
    step = add_text_field(network, paths[field], model[field])
    text = f"Linspector does not know how a model of the type '{kind}' is wired."
    if key := next((key for key in ENCODERS if key in model), None):
        modules.discard(paths[key])
        if network.add(paths[key], model[key], partial(_encoder, key), step):
            text += f" Its {paths[key]} is taken to read the output of {paths[field]}."
    if others := sorted(modules - {paths[field]}):
        text += f" Its other parts are left out: {', '.join(others)}."
    root.notices.append(Notice("unknown-part", text))


def _encoder(key: str, site: Site, width: int) -> Part:
    for_sentences = key == "seq2vec_encoder" or site.config.type() in SEQ2VEC.keys() - SEQ2SEQ
    try:
        return (sentence_encoder if for_sentences else seq2seq)(site, width)
    except InputError:
        raise CannotBuild("its weights do not fit the embedder's output alone") from None
