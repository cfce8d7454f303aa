"""Sending only the rows of a text vector file that the tasks can need."""

import gzip
import zlib
from pathlib import Path
from typing import Any

from linspector_cli.remote.server import Server
from probing.sources.io.checksum import Checksum
from probing.sources.static.sieve import Sieve, UnsureError, trailer
from probing_data.progress import Progress, silent

WORTHWHILE_BYTES = 8 << 20
SAMPLE_BYTES = 1 << 20
LEVEL = 4  # on digits, higher levels take several times as long to save a few percent


def sift(path: Path, out: Path, choice: dict[str, Any], server: Server, progress: Progress) -> bool:
    """Write the sifted file to `out`, as gzip. False if the whole file must be sent."""
    if (size := path.stat().st_size) < WORTHWHILE_BYTES:
        return False
    step = f"Picking the rows of {path.name} that the tasks need"
    progress(step, 0)
    try:
        with path.open("rb") as stored:
            content = gzip.GzipFile(fileobj=stored) if stored.peek(2)[:2] == b"\x1f\x8b" else stored
            out.write_bytes(gzip.compress(content.read(SAMPLE_BYTES), LEVEL))
            if not (sieve := _ask_for_sieve(out, choice, server)):
                return False
            content.seek(0)
            whole = Checksum()

            def read(count: int) -> bytes:
                whole.add(block := content.read(count))
                return block

            with out.open("wb") as sifted:
                with gzip.open(sifted, "wb", LEVEL) as packed:
                    for piece in sieve.sift(read):
                        packed.write(piece)
                        progress(step, stored.tell() / size)
                sifted.write(trailer(whole))
    except (UnsureError, OSError, EOFError, zlib.error):
        return False  # the whole file gives the same result, or the reason why it gives none
    return True


def _ask_for_sieve(sample: Path, choice: dict[str, Any], server: Server) -> Sieve | None:
    upload = server.upload(sample, silent, filename="sample", role="part")
    try:
        _, report = server.run({"kind": "sieve", "sample": upload, **choice}, silent)
    finally:
        server.try_once("DELETE", f"/uploads/{upload}")
    return Sieve(**report["sieve"]) if report["sieve"] else None
