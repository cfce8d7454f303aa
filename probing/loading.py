"""Reading a report that was saved, perhaps by another version."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from probing.outcomes import unpack
from probing.records import FINAL, FORMAT
from probing.report import Report
from probing_data.errors import InputError
from probing_data.text import read_text

REMEDY = "Use the JSON of `linspector probe --json`, or of a probe's result page."


def load_report(path: str | os.PathLike[str]) -> Report:
    file = Path(path).expanduser()
    text = read_text(file)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name} is not JSON, or is cut short: {error}. {REMEDY}") from error
    return parse_report(content, file.name)


def parse_report(content: Any, name: str) -> Report:
    written = content.get("format") if isinstance(content, dict) else None
    if isinstance(written, int) and written > FORMAT:
        raise InputError(
            f"{name} is a report of format {written}, from a newer Linspector. This one reads "
            f"format {FORMAT}: upgrade it."
        )
    if written != FORMAT or "scores" not in content:
        raise InputError(f"{name} is not the report of a probe. {REMEDY}")
    try:
        (report,) = _adapter().validate_python([content])
        _check(report)
    except ValidationError as error:
        fault = error.errors()[0]
        why = f"{'.'.join(map(str, fault['loc'][1:]))}: {fault['msg']}"
    except KeyError as error:
        why = f"it does not describe {error}"
    except ValueError as error:
        why = str(error)
    else:
        return report
    raise InputError(f"{name} is a damaged report ({why}). {REMEDY}")


@cache
def _adapter() -> TypeAdapter[list[Report]]:
    # Only a container can be given a configuration, which its dataclasses then inherit.
    return TypeAdapter(list[Report], config=ConfigDict(allow_inf_nan=False))


def _check(report: Report) -> None:
    tasks = {task.id: task for task in report.tasks}
    checkpoints = {checkpoint.name: checkpoint for checkpoint in report.checkpoints}
    if FINAL not in checkpoints:
        raise KeyError(FINAL)
    for score in report.scores:
        rows, sentences = tasks[score.task].rows["test"], tasks[score.task].sentences
        if rows < 1 or (sentences is not None and len(sentences) != rows):
            raise ValueError(f"the test rows of {score.task} do not add up")
        unpack(score.outcomes, rows)
        unpack(checkpoints[score.checkpoint].covered[score.task], rows)
