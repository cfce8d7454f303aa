"""The folder that holds downloaded tasks, uploads and the database."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("LINSPECTOR_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("linspector")
