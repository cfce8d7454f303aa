"""Reading a saved result of any kind: its file, its kind and format, and its fields' types."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from probing.schema import FORMAT
from probing_data.errors import InputError
from probing_data.text import read_text

# By the command that makes each.
KINDS = {
    "probe": "the report of a probe",
    "pairs": "the report of minimal pairs",
    "intervene": "the report of an intervention",
    "study": "the result of a study",
}


def load_json(path: str | os.PathLike[str]) -> tuple[Any, str]:
    """The file's content and its name."""
    file = Path(path).expanduser()
    text = read_text(file)
    try:
        return json.loads(text), file.name
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{file.name} is not JSON, or is cut short: {error}. Use the file that --json wrote, "
            "or the JSON of a result page."
        ) from error


def kind_of(content: Any) -> str | None:
    """The reports of probes and studies do not name theirs."""
    if not isinstance(content, dict) or content.get("format") not in range(1, FORMAT + 1):
        return None
    if content.get("kind") in tuple(KINDS):
        return str(content["kind"])
    return "probe" if "scores" in content else "study" if "cells" in content else None


def check_kind(content: Any, name: str, kind: str) -> None:
    written = content.get("format") if isinstance(content, dict) else None
    if isinstance(written, int) and written > FORMAT:
        raise InputError(
            f"{name} is a report of format {written}, from a newer Linspector. This one reads "
            f"formats up to {FORMAT}: upgrade it."
        )
    if (found := kind_of(content)) != kind:
        instead = f", but {KINDS[found]}" if found else ""
        raise InputError(f"{name} is not {KINDS[kind]}{instead}. {_remedy(kind)}")


def validated(record_type: Any, content: Any, name: str, kind: str) -> Any:
    """The `content` as that dataclass."""
    from pydantic import ValidationError  # slow to import, and a run needs none

    try:
        return _adapter(record_type).validate_python([content])[0]
    except ValidationError as error:
        fault = error.errors()[0]
        why = f"{'.'.join(map(str, fault['loc'][1:]))}: {fault['msg']}"
        raise damaged(name, kind, why) from None


def damaged(name: str, kind: str, why: str) -> InputError:
    return InputError(f"{name} is a damaged report ({why}). {_remedy(kind)}")


def _remedy(kind: str) -> str:
    return f"Use the JSON of `linspector {kind} --json`, or of its result page."


@cache
def _adapter(record_type: Any) -> Any:
    from pydantic import ConfigDict, TypeAdapter

    # Only a container can be given a configuration, which its dataclasses then inherit.
    return TypeAdapter(list[record_type], config=ConfigDict(allow_inf_nan=False))
