"""Where the workers of one host tell each other how much memory their jobs hold."""

import os
import socket
import time
from contextlib import suppress
from pathlib import Path

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")  # containers share it, unlike the host's name
SLICES = 50  # a job is left out until it holds one of them, which spares most jobs the disk
STALE_SECONDS = 30  # after which a file is that of a worker that was killed


class Ledger:
    """A file for each job. A disk that fails leaves each worker with its own budget."""

    def __init__(self, folder: Path, size: int) -> None:
        self.folder = folder / (
            BOOT_ID.read_text().strip() if BOOT_ID.exists() else socket.gethostname()
        )
        self.size = size

    @staticmethod
    def name_of(pid: int) -> str:
        """For a job that starts now. Names sort by age."""
        return f"{time.time_ns()}-{pid}"

    def record(self, job: str, held: int) -> None:
        if held < self.size / SLICES:
            self.remove(job)
            return
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            # Overwritten in place and at one width, so that a reader never finds it cut short.
            with os.fdopen(
                os.open(self.folder / job, os.O_WRONLY | os.O_CREAT, 0o600), "w"
            ) as file:
                file.write(f"{held:20}")

    def remove(self, job: str) -> None:
        with suppress(OSError):
            (self.folder / job).unlink()

    def held(self) -> dict[str, int]:
        """By the names of the jobs, oldest first."""
        held = {}
        for file in sorted(self.folder.glob("*")):
            with suppress(OSError, ValueError):  # its job has just ended, or just begun
                if time.time() - file.stat().st_mtime > STALE_SECONDS:
                    file.unlink()
                else:
                    held[file.name] = int(file.read_text())
        return held
