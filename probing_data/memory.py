"""How much memory there is."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from probing_data.errors import InputError

# By the controllers that /proc/self/cgroup names: none in version 2 of cgroups.
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def limit() -> int:
    """The bytes that this process may plan with. The site tells its jobs their cap."""
    if not (given := os.environ.get("LINSPECTOR_MEMORY_GB", "").strip()):
        return total()
    with suppress(ValueError):
        if 0 < float(given) < math.inf:
            return int(float(given) * 10**9)
    raise InputError(f"LINSPECTOR_MEMORY_GB is '{given}', but it must be a number above 0.")


def total(root: Path = Path("/")) -> int:
    """The machine's bytes, or fewer where a container or systemd sets a limit."""
    import psutil

    return min([psutil.virtual_memory().total, *_cgroup_limits(root)])


def _cgroup_limits(root: Path) -> Iterator[int]:
    """Those of our group and of all above it. A container may see its own group as the top."""
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controllers, path = line.split(":", 2)
        if name := _LIMIT_FILES.get(controllers):
            group = Path(path.lstrip("/"))
            for folder in (group, *group.parents):
                with suppress(OSError, ValueError):  # not there, or "max"
                    yield int((root / "sys/fs/cgroup" / controllers / folder / name).read_text())
