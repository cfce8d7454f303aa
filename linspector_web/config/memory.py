"""How much memory there is, and how much a job holds."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

# By the controllers that /proc/self/cgroup names: none in version 2 of cgroups.
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def total(root: Path = Path("/")) -> int:
    """The machine's bytes, or fewer where a container or systemd sets a limit."""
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


def held_by(pid: int) -> int:
    """Resident bytes, less mapped files, which the system can drop at any time."""
    try:
        memory = psutil.Process(pid).memory_info()
    except psutil.Error:
        return 0
    return int(memory.rss - getattr(memory, "shared", 0))
