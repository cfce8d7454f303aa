"""Lower bounds: the time of work that no program could avoid."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SAMPLE_POSITIONS = 1024  # for each core


def time_reading(path: Path) -> float:
    """Time reading the bytes of `path`."""
    started = time.perf_counter()
    with path.open("rb", buffering=0) as file:
        while file.read(1 << 20):
            pass
    return time.perf_counter() - started


def time_matrix_products(name: str, language: str, suite: str, tasks: str) -> float:
    """Time the blocks' matrix products on a sample, and scale it to the positions that we run.

    `name` is a Hub model, and `language`, `suite` and `tasks` are as for `probe`.
    """
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    import probing
    from probing.probes.examples import encode_tasks
    from probing_data import load_tasks

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    model, positions = AutoModel.from_pretrained(name), []
    model.get_input_embeddings().register_forward_pre_hook(
        lambda _, inputs: positions.append(inputs[0].numel())
    )
    targets, _ = encode_tasks(load_tasks(language, tasks, suite=suite)[1])
    probing.embed((model, AutoTokenizer.from_pretrained(name)), targets, layers="hidden.0")

    blocks = next(part for part in model.modules() if isinstance(part, torch.nn.ModuleList))
    weights = [weight.detach() for weight in blocks.parameters() if weight.ndim == 2]
    states = {weight.shape[1]: torch.randn(SAMPLE_POSITIONS, weight.shape[1]) for weight in weights}

    def multiply(_):
        for weight in weights:
            states[weight.shape[1]] @ weight.T

    cores, times = torch.get_num_threads(), []
    with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        for _ in range(5):
            started = time.perf_counter()
            list(pool.map(multiply, range(cores)))
            times.append(time.perf_counter() - started)
    return min(times) * sum(positions) / (cores * SAMPLE_POSITIONS)
