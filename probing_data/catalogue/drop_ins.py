"""The languages and tasks that an operator adds: `LINSPECTOR_HOME/tasks/LANGUAGE/TASK/`."""

import logging
import tomllib
from pathlib import Path

from probing_data.errors import InputError
from probing_data.home import home
from probing_data.text import read_text


def language_folders() -> list[Path]:
    return subfolders(home() / "tasks")


def subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!._]*") if path.is_dir())


def about(folder: Path) -> dict[str, str]:
    """The folder's optional about.toml. A slip in it must not stop everybody's other runs."""
    file = folder / "about.toml"
    try:
        entries = tomllib.loads(read_text(file)) if file.is_file() else {}
    except (InputError, tomllib.TOMLDecodeError) as error:
        logging.getLogger(__name__).warning("Ignoring %s: %s", file, error)
        return {}
    return {key: str(value) for key, value in entries.items()}
