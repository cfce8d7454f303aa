"""The options that every benchmark has."""

import argparse
import atexit
import shutil
import tempfile
from pathlib import Path


def benchmark_parser(description: str | None) -> argparse.ArgumentParser:
    """Its `inputs` is a folder that exists. Without the option, that is deleted at exit."""
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    parser.add_argument(
        "--inputs", type=_folder, default="", help="a folder that keeps them for the next time"
    )
    parser.add_argument("--once", action="store_true", help="take no median of repeated runs")
    return parser


def _folder(name: str) -> Path:
    if not name:
        name = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, name)
    Path(name).mkdir(parents=True, exist_ok=True)
    return Path(name).absolute()
