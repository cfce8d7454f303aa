"""Reading a report that was saved, perhaps by another version."""

import json
import os
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from probing.arrays import unpack_flags
from probing.metrics import metrics
from probing.results.best_layers import best_layers
from probing.results.migrations import migrate_report
from probing.schema import FINAL, FORMAT, RunRecord, Score, generic_names
from probing_data.errors import InputError
from probing_data.text import read_text

REMEDY = "Use the JSON of `linspector probe --json`, or of a probe's result page."
SCORE_FIELDS = frozenset(each.name for each in fields(Score))


def load_json(path: str | os.PathLike[str]) -> tuple[Any, str]:
    """The file's content and its name."""
    file = Path(path).expanduser()
    text = read_text(file)
    try:
        return json.loads(text), file.name
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name} is not JSON, or is cut short: {error}. {REMEDY}") from error


def parse_report(content: Any, name: str, kind: Any = RunRecord) -> dict[str, Any]:
    """The fields of that `kind` of record, checked, from this format or an earlier one."""
    from pydantic import ValidationError  # slow to import, and a run needs none

    written = content.get("format") if isinstance(content, dict) else None
    if isinstance(written, int) and written > FORMAT:
        raise InputError(
            f"{name} is a report of format {written}, from a newer Linspector. This one reads "
            f"formats up to {FORMAT}: upgrade it."
        )
    if written not in range(1, FORMAT + 1) or "scores" not in content:
        raise InputError(f"{name} is not the report of a probe. {REMEDY}")
    if is_of_pairs(content) != (kind is not RunRecord):
        held = "minimal pairs, not of a probe" if kind is RunRecord else "a probe, not of pairs"
        raise InputError(f"{name} is the report of {held}.")
    try:
        content = migrate_report(content)
        scores = list(map(_with_figures_apart, content["scores"]))
        if is_of_pairs(content):  # they have no development split
            scores = [{**each, "dev_value": 0} for each in scores]
        (record,) = _adapter(kind).validate_python([{**content, "scores": scores}])
        _check(record)
    except ValidationError as error:
        fault = error.errors()[0]
        why = f"{'.'.join(map(str, fault['loc'][1:]))}: {fault['msg']}"
    except KeyError as error:
        why = f"it does not describe {error}"
    except ValueError as error:
        why = str(error)
    except (TypeError, AttributeError, IndexError):
        why = "a part of it has the wrong form"
    else:
        record = replace(record, best_layers=record.best_layers or best_layers(record))
        return {each.name: getattr(record, each.name) for each in fields(record)}
    raise InputError(f"{name} is a damaged report ({why}). {REMEDY}")


def is_of_pairs(content: Any) -> bool:
    return isinstance(content, dict) and content.get("kind") == "pairs"


def _with_figures_apart(flat: dict[str, Any]) -> dict[str, Any]:
    score: dict[str, Any] = {"figures": {}}
    for name, each in generic_names(flat).items():
        (score if name in SCORE_FIELDS else score["figures"])[name] = each
    return score


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import ConfigDict, TypeAdapter

    # Only a container can be given a configuration, which its dataclasses then inherit.
    return TypeAdapter(list[kind], config=ConfigDict(allow_inf_nan=False))


def _check(record: RunRecord) -> None:
    tasks = {task.id: task for task in record.tasks}
    checkpoints = {checkpoint.name: checkpoint for checkpoint in record.checkpoints}
    if FINAL not in checkpoints:
        raise KeyError(FINAL)
    for score in record.scores:
        rows, sentences = tasks[score.task].rows["test"], tasks[score.task].sentences
        if rows < 1 or (sentences is not None and len(sentences) != rows):
            raise ValueError(f"the test rows of {score.task} do not add up")
        if score.layer not in record.model.layers:
            raise KeyError(score.layer)
        if type(record) is RunRecord and score.figures.get("majority") is None:
            raise KeyError("majority")
        metrics()[score.metric].unpack(score.outcomes, rows)
        unpack_flags(checkpoints[score.checkpoint].covered_at(score.layer)[score.task], rows)
    for task, layers in record.best_layers.items():
        if not layers or not set(layers) <= set(record.layers):
            raise ValueError(f"the best layers of {task} are not among its layers")
