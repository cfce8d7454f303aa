"""A model's architecture with the weights that training would start from."""

import copy
import shutil
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from probing.sources.neural.failures import translate_errors
from probing.sources.neural.hardware import Hardware
from probing.sources.transformer.placement import fits, to_be_placed
from probing.store.drafts import Draft
from probing.store.folder import VECTORS, store_folder
from probing_data.errors import InputError

REMEDY = "Leave out the random-weights analysis."


def untrained_like(name: str, trained: Any, seed: int, hardware: Hardware) -> Any:
    """To be placed. The numbers are drawn in float32 on the CPU, so that only `seed` decides."""
    size = trained.num_parameters() * torch.float32.itemsize
    in_memory = fits(size, torch.device("cpu"))
    with (
        translate_errors(f"Could not build {name}", REMEDY),
        torch.random.fork_rng([]),
        nullcontext() if in_memory else _InFiles(_folder_with_room(name, size)),
    ):
        torch.default_generator.manual_seed(seed)
        model = type(trained)(copy.deepcopy(trained.config))
    # Not `model.to(dtype)`, which would round buffers such as rotary frequencies too.
    for weight in model.parameters() if in_memory else ():
        weight.data = weight.data.to(hardware.dtype)
    weights = {
        id(weight): to_be_placed(weight, hardware, copy=not in_memory)
        for weight in model.parameters()
    }
    return copy.deepcopy(model, weights)


def _folder_with_room(name: str, size: int) -> Path:
    """In the store if there is one, because the temporary folder may be memory."""
    store = store_folder()
    folder = store.section(VECTORS) if store else Path(tempfile.gettempdir())
    if size > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"{name} does not fit in memory and needs {size / 1e9:.1f} GB of temporary disk "
            f"space, of which {free / 1e9:.1f} GB are free. Set LINSPECTOR_CACHE_DIR to a folder "
            "on a larger disk, or leave out the random-weights analysis."
        )
    return folder


class _InFiles(TorchFunctionMode):
    """The matrices that this thread makes are mapped from files, which have no names."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __torch_function__(
        self, function: Any, types: Any, given: Any = (), named: Any = None
    ) -> Any:
        made = function(*given, **(named or {}))  # an empty one takes no memory until it is filled
        if function is not torch.empty or made.ndim < 2 or not made.is_cpu or not made.numel():
            return made
        with Draft(self._folder) as draft:
            draft.reserve(made.nbytes)
            mapped = torch.from_file(str(draft.path), True, made.numel(), dtype=made.dtype)
        return mapped.view(made.shape)
