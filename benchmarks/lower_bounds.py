"""Lower bounds: the time of work that no program could avoid."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

SAMPLE_POSITIONS = 1024  # for each core
SAMPLES = 40


def time_reading(path: Path) -> float:
    """Time reading the bytes of `path`."""
    started = time.perf_counter()
    with path.open("rb", buffering=0) as file:
        while file.read(1 << 20):
            pass
    return time.perf_counter() - started


def time_matrix_products(name: str, language: str, suite: str, tasks: str) -> float:
    """Time a block's matrix products on a sample, and scale it to the positions that we run.

    They have our precision and kernels, and the top block has only the positions that are read.
    `name` is a Hub model, and `language`, `suite` and `tasks` are as for `probe`.
    """
    import torch
    from transformers import AutoModel, logging

    from probing.sources.neural.hardware import choose_hardware
    from probing.sources.transformer.blocks import blocks_of
    from probing.sources.transformer.products import PackedWeights, QuickProducts, has_onednn
    from probing.spec import Options

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    run, read = _count_positions(name, language, suite, tasks)
    hardware = choose_hardware(Options(device="cpu", precision="auto"), on_trial=True)
    blocks = blocks_of(AutoModel.from_pretrained(name, dtype=hardware.dtype))
    weights = [weight for weight in blocks[0].parameters() if weight.ndim == 2]
    widths = {weight.shape[1] for weight in weights}
    states = {width: torch.randn(SAMPLE_POSITIONS, width).to(hardware.dtype) for width in widths}
    packed = PackedWeights(blocks[0])

    def multiply(_):
        kernels = QuickProducts(packed) if has_onednn(hardware.device) else nullcontext()
        with torch.inference_mode(), kernels:
            for weight in weights:
                torch.nn.functional.linear(states[weight.shape[1]], weight, None)

    cores, times = torch.get_num_threads(), []
    with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        for _ in range(SAMPLES):
            started = time.perf_counter()
            list(pool.map(multiply, range(cores)))
            times.append(time.perf_counter() - started)
    return min(times) * (run * (len(blocks) - 1) + read) / (cores * SAMPLE_POSITIONS)


def _count_positions(name: str, language: str, suite: str, tasks: str) -> tuple[int, int]:
    """How many are run, and how many of them are in a vector."""
    import probing
    from probing.probes.examples import encode_tasks
    from probing.sources.transformer.network import Network
    from probing_data import load_tasks

    targets, _ = encode_tasks(load_tasks(language, tasks, suite=suite)[1])
    with patch.object(Network, "vectors", autospec=True, side_effect=Network.vectors) as vectors:
        probing.embed(name, targets, layers="hidden.0", precision="float32", cache=False)
    batches = [call.args[1] for call in vectors.call_args_list]
    return sum(each.ids.size for each in batches), sum(len(each.pool.positions) for each in batches)
