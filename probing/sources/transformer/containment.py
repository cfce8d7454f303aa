"""Keeping transformers to the files that it is given, and off the terminal."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from logging import CRITICAL
from unittest.mock import patch

from transformers.utils import logging


@contextmanager
def contained() -> Iterator[None]:
    """By default it downloads compiled kernels and runs them, and reports on every load."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    with patch.dict(os.environ, USE_HUB_KERNELS="0"), warnings.catch_warnings(action="ignore"):
        logging.set_verbosity(CRITICAL)
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            yield
        finally:
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()  # type: ignore[no-untyped-call]
