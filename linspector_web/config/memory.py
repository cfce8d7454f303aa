"""How much memory there is, and how much a job holds."""

import psutil

from probing_data.memory import total

__all__ = ["held_by", "total"]


def held_by(pid: int) -> int:
    """Resident bytes, less mapped files, which the system can drop at any time."""
    try:
        memory = psutil.Process(pid).memory_info()
    except psutil.Error:
        return 0
    return int(memory.rss - getattr(memory, "shared", 0))
