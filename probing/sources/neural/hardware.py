"""Where a torch model runs, and in which precision."""

import warnings
from dataclasses import dataclass

import torch

from probing.schema import Notice
from probing.sources.neural.failures import is_out_of_memory
from probing.spec import Device, Options, asked_device
from probing_data.errors import InputError

ABSENT = {
    "cuda": "torch finds no CUDA GPU. Choose the device cpu, or install a build of torch with CUDA",
    "mps": "torch finds no Apple GPU. Choose the device cpu",
}


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    notices: tuple[Notice, ...] = ()  # of a GPU that was passed over

    @property
    def precision(self) -> str:
        """As a result records it."""
        return str(self.dtype).removeprefix("torch.")


def choose_hardware(options: Options, *, on_trial: bool = False) -> Hardware:
    """`auto` is bfloat16 only for a caller that takes it `on_trial`, and checks its vectors."""
    kind, notices = _choose_device(asked_device(options.device))
    halve = options.precision == "bfloat16" or (
        options.precision == "auto" and on_trial and _has_bfloat16(kind)
    )
    return Hardware(torch.device(kind), torch.bfloat16 if halve else torch.float32, notices)


def _choose_device(asked: Device) -> tuple[str, tuple[Notice, ...]]:
    if asked == "cpu":
        return asked, ()
    with warnings.catch_warnings(action="ignore"):  # the messages below say it more briefly
        found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        kind = next((kind for kind in found if found[kind] and asked in (kind, "auto")), None)
        fault = kind and _fault_of(kind)
    if kind and not fault:
        return kind, ()
    if asked != "auto":
        raise InputError(f"The device {asked} was asked for, but {fault or ABSENT[asked]}.")
    notice = Notice("gpu-unusable", f"The model ran on the CPU, because {fault}.")
    return "cpu", (notice,) if fault else ()


def _fault_of(kind: str) -> str | None:
    """torch lists a card that its build has no kernels for, and fails only when it computes."""
    try:
        torch.ones(1, device=kind).add(1).item()
    except RuntimeError as error:
        if is_out_of_memory(error):
            return "the GPU's memory is full. End what else uses it"
        cause = str(error).partition("\n")[0].rstrip(".")
        return f"torch cannot compute on the GPU ({cause}). Install a build of torch for this card"
    return None


def _has_bfloat16(kind: str) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulated, it is slower than float32."""
    if kind == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if kind == "mps":  # torch does not tell
        return False
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
