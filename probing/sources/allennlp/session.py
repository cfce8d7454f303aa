"""From targets to vectors, for a network that is built."""

from collections.abc import Sequence

import numpy as np
import torch

from probing.arrays import Flags
from probing.sources.allennlp.network import Network
from probing.sources.allennlp.tokens import Tokens, tokenizer_config
from probing.sources.base import Extraction, Identity, Session
from probing.sources.neural.batching import Sentence, equal_length_batches, group_by_sentence
from probing.sources.neural.states import pool_states
from probing.sources.neural.store import LayerStore
from probing.sources.neural.weights import fingerprint
from probing.sources.pooling import Pool
from probing_data.corpus.words import words_in
from probing_data.progress import Progress, silent
from probing_data.task import Target

TOKENS_IN_A_BATCH = 2048


class AllenNlpSession(Session):
    def __init__(self, name: str, network: Network) -> None:
        self._name = name
        self._network = network

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress = silent
    ) -> Extraction:
        return _encode(self._name, self._network, targets, layers, progress)

    def identify(self) -> Identity:
        """By the tensors, so that an archive equals the epoch's file that it was made from."""
        return Identity(fingerprint(self._network.root.weights), "weights")


def _encode(
    name: str,
    network: Network,
    targets: Sequence[Target],
    layers: Sequence[str],
    progress: Progress,
) -> Extraction:
    progress(f"Running {name}", 0)
    archive = network.root.archive
    in_pieces = tokenizer_config(archive).type() == "pretrained_transformer"
    pooling = archive.options.pooling
    sentences = group_by_sentence(targets, str.split if in_pieces else words_in)
    tokenized = [network.tokenize(sentence.words) for sentence in sentences]
    lengths = [len(tokens.texts) for tokens in tokenized]
    widths = {layer.name: layer.width for layer in network.layers}
    store = LayerStore(name, {layer: widths[layer] for layer in layers}, len(targets))

    def span_of(tokens: Tokens, position: int | None) -> range:
        is_cls = position is None and in_pieces and pooling == "first"
        return range(1) if is_cls else tokens.span_of(position)

    done, total = 0, sum(lengths)
    # By default cuDNN rounds to 10 bits, which is far from what AllenNLP's CPU code gives.
    with torch.inference_mode(), torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        for batch in equal_length_batches(lengths, TOKENS_IN_A_BATCH):
            if not (length := lengths[batch[0]]):
                continue
            spans = [
                (number, span_of(tokenized[index], position))
                for number, index in enumerate(batch)
                for position in sentences[index].positions
            ]
            flat = (range(n * length + own.start, n * length + own.stop) for n, own in spans)
            of_tokens = Pool(flat, pooling)
            # For a layer with one vector a sentence, which all its words share.
            of_sentences = Pool([number] for number, _ in spans)
            rows = [row for index in batch for row in sentences[index].rows]
            outputs = network.run([tokenized[index].texts for index in batch], layers)
            for layer, vectors in outputs.items():
                pool = of_sentences if vectors.shape[1] < length else of_tokens
                store.write(layer, rows, pool_states(pool, vectors))
            done += length * len(batch)
            progress(f"Running {name}", done / total)
    known = _known(network, sentences, tokenized, len(targets))
    by_layer = {
        layer: np.logical_or.reduce([known[each] for each in network.embedders_under(layer)])
        for layer in layers
    }
    found = np.logical_or.reduce(list(by_layer.values()))
    precisions = {embedder.precision for embedder in network.embedders.values()}
    is_pooled = in_pieces or any(None in sentence.positions for sentence in sentences)
    return Extraction(
        store,
        found,
        precision="bfloat16" if "bfloat16" in precisions else "float32",
        pooling=pooling if is_pooled else None,
        notices=network.notices,
        found_by_layer={layer: own for layer, own in by_layer.items() if (own != found).any()},
    )


def _known(
    network: Network, sentences: Sequence[Sentence], tokenized: Sequence[Tokens], count: int
) -> dict[str, Flags]:
    """For each embedder, the words whose tokens it all knows, and the sentences with any such."""
    texts: list[Sequence[str]] = [()] * count
    rules = [all] * count
    for sentence, tokens in zip(sentences, tokenized, strict=True):
        for row, position in zip(sentence.rows, sentence.positions, strict=True):
            span = tokens.span_of(position)
            rules[row] = any if position is None else all
            texts[row] = tokens.texts[span.start : span.stop]
    return {
        name: np.array(
            [
                any(own) and rule(map(embedder.knows, own))
                for own, rule in zip(texts, rules, strict=True)
            ],
            np.bool_,
        )
        for name, embedder in network.embedders.items()
    }
