"""Running a model's batches: several at once, and smaller ones if memory runs out."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import Any, Generic, TypeVar

import torch

from probing.device_memory import free_bytes
from probing.sources.neural.failures import is_out_of_memory, translate_errors
from probing.sources.transformer.quiet import quiet_transformers
from probing.sources.transformer.streaming import is_streamed
from probing.sources.transformer.turns import in_turns

# Beyond these they wait for the interpreter, so further cores share a worker's operations. A GPU's
# workers take turns: it computes one batch while the vectors of the others are being written.
MAX_WORKERS = {"cpu": 32, "cuda": 4}
# Of the free memory, for the states of the batches that run. They need several times as much.
BATCH_SHARE = 0.1
# The batches of a model that runs a block at a time wait for each other, with all their states.
MOST_WAITING = 64
WAITING_SHARE = 0.4  # of the free memory
THREAD_BYTES = 32e6  # what malloc or cuBLAS keeps for a thread
FEWEST_TOKENS = 16
REMEDY = "Linspector reads encoders and decoders of text that give one state for each piece."
B = TypeVar("B")


@dataclass(frozen=True)
class Work(Generic[B]):
    """What is to be run. Running a batch a second time must do no harm."""

    batches: Callable[[int], Sequence[B]]  # all of it, in batches of about so many tokens
    run: Callable[[B], object]
    size: Callable[[B], int]  # in tokens
    bytes_per_token: int  # of the states that a batch keeps from one block to the next


def run_batches(
    name: str, model: Any, work: Work[B], tokens: int, on_done: Callable[[float], None]
) -> None:
    """`model` is the torch module that `work` runs. `on_done` is told the share that is done."""
    # Only a GPU says that its memory has run out. On a CPU the system just kills the process.
    room = BATCH_SHARE * free_bytes(next(model.parameters()).device)
    while tokens > FEWEST_TOKENS and tokens * work.bytes_per_token > room:
        tokens //= 2
    with quiet_transformers():
        while True:
            try:
                return _run(name, model, work, tokens, on_done)
            except Exception as error:
                if tokens <= FEWEST_TOKENS or not is_out_of_memory(error):
                    raise
            gc.collect()  # the tracebacks hold the states, some in reference cycles
            tokens //= 2


def _run(
    name: str, model: Any, work: Work[B], tokens: int, on_done: Callable[[float], None]
) -> None:
    with translate_errors(f"Could not run {name}", REMEDY):
        batches = work.batches(tokens)

    def run(batch: B) -> int:
        with translate_errors(f"Could not run {name}", REMEDY):
            work.run(batch)
        return work.size(batch)

    done, total = 0, sum(map(work.size, batches))
    device = next(model.parameters()).device
    if is_streamed(model):
        for group in _groups(batches, work, WAITING_SHARE * free_bytes(device)):
            done += sum(in_turns(run, group))
            on_done(done / total)
        return
    fitting = int(BATCH_SHARE * free_bytes(device) // (tokens * work.bytes_per_token))
    with workers(min(len(batches), fitting, MAX_WORKERS.get(device.type, 1))) as pool:
        # The largest first, so that no worker is left with one of them while the others idle.
        for size in pool.map(run, sorted(batches, key=work.size, reverse=True)):
            done += size
            on_done(done / total)


def _groups(batches: Sequence[B], work: Work[B], room: float) -> list[list[B]]:
    """As many batches in each as have room for their states. The weights are read once a group."""
    groups: list[list[B]] = []
    left = 0.0
    for batch in batches:
        needed = work.size(batch) * work.bytes_per_token + THREAD_BYTES
        if needed > left or len(groups[-1]) == MOST_WAITING:
            groups.append([])
            left = room
        groups[-1].append(batch)
        left -= needed
    return groups


@contextmanager
def workers(most: int) -> Iterator[ThreadPoolExecutor]:
    """A batch for each core is quicker than all cores on each operation, waiting for the last."""
    cores = torch.get_num_threads()
    each = ceil(cores / max(most, 1))
    pool = ThreadPoolExecutor(cores // each, initializer=torch.set_num_threads, initargs=(each,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
