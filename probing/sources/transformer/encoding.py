"""From targets to vectors, for an encoder that is loaded."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from math import ceil
from typing import Any

import torch

from probing.arrays import Flags
from probing.options import Pooling
from probing.sources.base import Layer
from probing.sources.neural.failures import refusing
from probing.sources.neural.inputs import MAX_LENGTH, Batch, Inputs, batches_of, plan_inputs
from probing.sources.neural.pieces import Ids
from probing.sources.neural.store import LayerStore
from probing.sources.transformer.containment import contained
from probing.sources.transformer.network import Network
from probing.sources.transformer.prefixes import decoder_batches
from probing.sources.transformer.tokenizer import study
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import Target

BATCH_TOKENS = {"cpu": 2048, "cuda": 8192}
MAX_WORKERS = 8  # beyond this they wait for the interpreter
WORKERS_BYTES = 600e6  # for the states of the batches that are run at once
REMEDY = "Linspector reads encoders and decoders of text that give one state for each piece."


def encode(
    name: str,
    encoder: Any,
    tokenizer: Any,
    targets: Sequence[Target],
    layers: dict[int, Layer],
    pooling: Pooling,
    progress: Progress,
) -> tuple[LayerStore, Flags]:
    """The vectors of the `layers`, given by their number, and which targets the model knew."""
    with contained(), refusing(f"Could not run {name}", REMEDY):
        tokenization = study(tokenizer)
        network = Network(encoder, tokenization, layers)
        causal = tokenization.is_causal(network.sample_output)
        if causal and not tokenization.before:
            tokenization = replace(tokenization, before=_start_token(tokenizer, encoder.config))
        length = max_length_of(tokenizer, encoder)
        inputs, found = plan_inputs(targets, tokenization, pooling, length, causal=causal)
        _check_vocabulary(name, inputs, encoder.config.vocab_size)
        tokens = BATCH_TOKENS.get(network.device.type, BATCH_TOKENS["cpu"])
        batches = decoder_batches(network, inputs, tokens) if causal else batches_of(inputs, tokens)
    store = LayerStore(name, {layer.name: layer.width for layer in layers.values()}, len(targets))

    def work(batch: Batch) -> int:
        with refusing(f"Could not run {name}", REMEDY):
            vectors = network.vectors(batch)
        for layer, matrix in vectors.items():
            store.write(layer, batch.rows, matrix)
        return batch.ids.size

    done, total = 0, sum(batch.ids.size for batch in batches)
    at_once = min(len(batches), WORKERS_BYTES // (tokens * network.bytes_per_piece), MAX_WORKERS)
    with contained(), _workers(int(at_once) if network.device.type == "cpu" else 1) as pool:
        for size in pool.map(work, batches):
            done += size
            progress(f"Running {name}", done / total)
    return store, found


@contextmanager
def _workers(most: int) -> Iterator[ThreadPoolExecutor]:
    """A batch for each core is quicker than all cores on each operation, waiting for the last."""
    cores = torch.get_num_threads()
    each = ceil(cores / max(most, 1))
    pool = ThreadPoolExecutor(cores // each, initializer=torch.set_num_threads, initargs=(each,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


def _start_token(tokenizer: Any, settings: Any) -> Ids:
    """A decoder's first position behaves unlike all others, so no word may stand there."""
    tokens = tokenizer.bos_token_id, getattr(settings, "bos_token_id", None), tokenizer.eos_token_id
    return tuple(t for t in tokens if isinstance(t, int) and t < settings.vocab_size)[:1]


def max_length_of(tokenizer: Any, encoder: Any) -> int:
    limits = [tokenizer.model_max_length, getattr(encoder.config, "max_position_embeddings", None)]
    for name, part in encoder.named_modules():
        # RoBERTa and its kin count positions from behind their padding token.
        if name.endswith("position_embeddings") and getattr(part, "padding_idx", None) is not None:
            limits.append(len(part.weight) - part.padding_idx - 1)
    return min((int(limit) for limit in limits if limit and limit > 0), default=MAX_LENGTH)


def _check_vocabulary(name: str, inputs: Inputs, size: int) -> None:
    if (highest := max(map(max, inputs), default=0)) >= size:
        raise InputError(
            f"The tokenizer does not belong to {name}: it gives the piece number {highest:,}, and "
            f"the model has {size:,} pieces. Give the tokenizer that it was trained with."
        )
