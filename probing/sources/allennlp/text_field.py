"""The lowest steps of every model: its token embedders, and their outputs joined."""

from collections.abc import Callable
from functools import partial

from probing.sources.allennlp import embedders, tokens
from probing.sources.allennlp.config import Config
from probing.sources.allennlp.elmo import elmo
from probing.sources.allennlp.network import Network, Step
from probing.sources.allennlp.parts import CannotBuild, Embedder, Part, Site, chain, choose

# Before 1.0 the embedders may stand among these.
SETTINGS = ("type", "allow_unmatched_keys", "embedder_to_indexer_map")


def _transformer(site: Site, indexer: Config) -> Embedder:
    from probing.sources.allennlp.transformer import transformer  # slow to import

    return transformer(site, indexer)


# Each with the type of indexer that feeds it.
EMBEDDERS: dict[str, tuple[Callable[[Site, Config], Embedder], str]] = {
    "embedding": (embedders.words, "single_id"),
    "character_encoding": (embedders.characters, "characters"),
    "elmo_token_embedder": (elmo, "elmo_characters"),
    "pretrained_transformer": (_transformer, "pretrained_transformer"),
    "pretrained_transformer_mismatched": (_transformer, "pretrained_transformer_mismatched"),
}


def add_text_field(network: Network, path: str, config: Config) -> Step | None:
    nested = "token_embedders" in config
    listed = config["token_embedders"] if nested else config
    names = [
        name
        for name in sorted(listed.values)
        if (nested or name not in SETTINGS) and listed[name].type() != "empty"
    ]
    if not names:
        raise config.invalid("token_embedders", "an object with at least one embedder")
    steps = [
        network.add(f"{path}.token_embedder_{name}", listed[name], partial(_embedder, config, name))
        for name in names
    ]
    return network.add(path, config, _joined, *steps)


def _embedder(field: Config, name: str, site: Site, width: int) -> Embedder:
    build, needed = choose(EMBEDDERS, site.config, "embedder", "embedding")
    indexers = tokens.indexers(site.archive)
    sources = field["embedder_to_indexer_map"].words(name) or [name]
    if len(sources) > 1 or sources[0] not in indexers:
        raise CannotBuild("the config does not give it one indexer under token_indexers")
    indexer = indexers[sources[0]]
    if (kind := indexer.type("single_id")) != needed:
        raise CannotBuild(f"Linspector does not feed it from the indexer '{kind}'")
    return build(site, indexer)


def _joined(site: Site, width: int) -> Part:
    choose({"basic": None}, site.config, "text field embedder", "basic")
    return chain([], width)
