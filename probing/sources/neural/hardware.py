"""Where a torch model runs and in which precision."""

from dataclasses import dataclass

import torch

from probing.spec import Options
from probing_data.errors import InputError


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    @property
    def precision(self) -> str:
        """As a result records it."""
        return str(self.dtype).removeprefix("torch.")


def choose_hardware(options: Options, *, on_trial: bool = False) -> Hardware:
    """`auto` is bfloat16 only for a caller that takes it `on_trial`, and checks its vectors."""
    on_gpu = options.device != "cpu" and torch.cuda.is_available()
    if options.device == "cuda" and not on_gpu:
        raise InputError(
            "The device cuda was asked for, but torch finds no CUDA GPU. "
            "Choose the device cpu, or install a build of torch with CUDA."
        )
    halve = options.precision == "bfloat16" or (
        options.precision == "auto" and on_trial and _has_bfloat16(on_gpu)
    )
    return Hardware(
        torch.device("cuda" if on_gpu else "cpu"), torch.bfloat16 if halve else torch.float32
    )


def _has_bfloat16(on_gpu: bool) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulated, it is slower than float32."""
    if on_gpu:
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
