"""A study as a TOML file, whose keys are the options' names."""

import os
import tomllib
from pathlib import Path
from typing import Any, get_args, get_origin

from probing.studies.checks.problems import Problems
from probing.studies.paths import NamedModel, is_here, parse_models
from probing.studies.spec import StudySpec
from probing_data.errors import InputError, not_found
from probing_data.minimal_pairs.blimp import BLIMP
from probing_data.options import DeclaredOption, several
from probing_data.text import read_text

PATHS = ("task_dirs", "pairs")


def read_options(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The options for `StudySpec.of`, with paths that lead from the file's folder."""
    file = Path(path).expanduser()
    if not file.exists():
        raise InputError(not_found(path, "Give a study's TOML file, or models with --model."))
    try:
        content = tomllib.loads(read_text(file))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file.name} is not a study in TOML: {error}.") from error
    options = {key.replace("-", "_"): value for key, value in content.items()}
    declared, problems = {each.name: each for each in StudySpec.all_options()}, Problems()
    kind = {"pairs": "pairs"} if options.get("pairs") or options.get("suite") == BLIMP else {}
    for name, value in options.items():
        with problems.noting(file.name):
            if name in declared:
                _check_type(declared[name], value)
            StudySpec.of(**kind | {name: value})
    problems.raise_any()
    folder = file.parent
    models = parse_models(options.get("models", ()), folder)
    return options | {
        "models": [NamedModel(name, _model_from(folder, model)) for name, model in models],
        **{name: [_from(folder, each) for each in several(options.get(name))] for name in PATHS},
    }


def _check_type(option: DeclaredOption, value: Any) -> None:
    """The library takes much that a file would give only by mistake, such as "false" for false."""
    values = [value]
    if option.is_list and isinstance(value, list):
        values = value
    elif option.name == "models" and isinstance(value, dict):
        values = list(value.values())
    inner = get_args(option.type)[0] if get_origin(option.type) is tuple else option.type
    allowed = {inner} if inner in (bool, int) else {str, *({int} & set(get_args(inner)))}
    if any(type(each) not in allowed for each in values):
        expected = {bool: "true or false", int: "a whole number"}.get(inner, "text in quotes")
        hint = " Put a name with a dot in quotes too." if isinstance(value, dict) else ""
        raise InputError(f"{option.name} takes {expected}.{hint}")
    if option.name in ("models", *PATHS) and not all(each.strip() for each in values):
        # It would lead to the file's own folder.
        raise InputError(f"{option.name} has an empty path. Fill it in, or leave it out.")


def _from(folder: Path, path: str) -> str:
    return path if path.startswith("~") else str(folder.absolute() / path)


def _model_from(folder: Path, model: str) -> str:
    """What is not beside the file may be a Hub name, but is never a file of the working folder."""
    return _from(folder, model) if is_here(_from(folder, model)) or is_here(model) else model
