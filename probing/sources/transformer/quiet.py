"""Keeping transformers to the files that it is given, and off the terminal."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from logging import CRITICAL

from transformers.utils import logging

KERNELS = "USE_HUB_KERNELS"  # transformers has no switch for it but this variable


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Stop transformers from downloading and running kernels, and from reporting each load."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    kernels = os.environ.get(KERNELS)
    with warnings.catch_warnings(action="ignore"):
        os.environ[KERNELS] = "0"
        logging.set_verbosity(CRITICAL)
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            yield
        finally:
            if kernels is None:
                os.environ.pop(KERNELS, None)
            else:
                os.environ[KERNELS] = kernels
            logging.set_verbosity(verbosity)
            if bars:
                logging.enable_progress_bar()  # type: ignore[no-untyped-call]
