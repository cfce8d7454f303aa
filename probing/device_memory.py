"""How much memory there is on one of torch's devices, for a model or for its probes."""

import psutil
import torch

from probing_data import memory


def total_bytes(device: torch.device) -> int:
    """What this process may use on the device."""
    if device.type == "cuda":
        share = torch.cuda.get_per_process_memory_fraction(device.index)
        return int(share * torch.cuda.mem_get_info(device.index)[1])
    if device.type == "mps":  # which has the machine's own memory
        return min(torch.mps.recommended_max_memory(), memory.limit())
    return memory.limit()


def free_bytes(device: torch.device) -> int:
    """What neither this process nor another holds of that. Mapped files count as free."""
    if device.type == "cuda":
        held = torch.cuda.memory_allocated(device.index)
        cached = torch.cuda.memory_reserved(device.index) - held
        available = torch.cuda.mem_get_info(device.index)[0] + cached
    else:
        usage = psutil.Process().memory_info()
        held = usage.rss - getattr(usage, "shared", 0)
        held += torch.mps.current_allocated_memory() if device.type == "mps" else 0
        available = psutil.virtual_memory().available
    return max(0, int(min(total_bytes(device) - held, available)))
