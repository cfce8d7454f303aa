"""Reading the report of a probe or of minimal pairs that was saved, perhaps by another version."""

from dataclasses import fields, replace
from typing import Any

from probing.arrays import unpack_flags
from probing.metrics import metrics
from probing.results.best_layers import best_layers
from probing.results.migrations import migrate_report
from probing.results.saved import check_kind, damaged, validated
from probing.schema import FINAL, RunRecord, Score, generic_names
from probing_data.errors import InputError

SCORE_FIELDS = frozenset(each.name for each in fields(Score))


def parse_report(content: Any, name: str, record_type: Any = RunRecord) -> dict[str, Any]:
    """The fields of that type of record, checked, from this format or an earlier one."""
    kind = "probe" if record_type is RunRecord else "pairs"
    check_kind(content, name, kind)
    try:
        content = migrate_report(content)
        scores = list(map(_with_figures_apart, content["scores"]))
        if kind == "pairs":  # they have no development split
            scores = [{**each, "dev_value": 0} for each in scores]
        record = validated(record_type, {**content, "scores": scores}, name, kind)
        _check(record)
    except InputError:
        raise
    except KeyError as error:
        why = f"it does not describe {error}"
    except ValueError as error:
        why = str(error)
    except (TypeError, AttributeError, IndexError):
        why = "a part of it has the wrong form"
    else:
        record = replace(record, best_layers=record.best_layers or best_layers(record))
        return {each.name: getattr(record, each.name) for each in fields(record)}
    raise damaged(name, kind, why)


def _with_figures_apart(flat: dict[str, Any]) -> dict[str, Any]:
    score: dict[str, Any] = {"figures": {}}
    for name, each in generic_names(flat).items():
        (score if name in SCORE_FIELDS else score["figures"])[name] = each
    return score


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
