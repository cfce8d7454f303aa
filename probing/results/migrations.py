"""Reports and comparisons of earlier formats, brought to the present one as they are loaded."""

from typing import Any, TypeAlias

from probing.baselines.precomputed import RANDOM_WIDTH, precomputed
from probing.schema import FORMAT
from probing_data.task import OWN, InputType, LabelType, word_input_type

Json: TypeAlias = dict[str, Any]

# In format 1, only a model's format tells whether it was given a word's letters or pieces.
FORMATS_THAT_SEE_SPELLING = ("Hugging Face transformer", "ONNX", "fastText", "Python function")


def migrate_report(report: Json) -> Json:
    return report if report["format"] == FORMAT else _report_from_1(report)


def migrate_comparison(comparison: Json) -> Json:
    if comparison["format"] == FORMAT:
        return comparison
    differences = {
        part: [{**each, "metric": "accuracy"} for each in comparison[part]]
        for part in ("differences", "covered_differences")
    }
    return {**comparison, **differences, "format": 2}


def _report_from_1(report: Json) -> Json:
    """Every score is an accuracy, and takes the baselines that format 1 kept with its task."""
    model, tasks = report["model"], {task["id"]: task for task in report["tasks"]}
    scores, too_weak = [], dict[str, None]()
    for score in report["scores"]:
        task = tasks[score["task"]]
        baselines = {name: task[name] for name in ("random_vectors", "spelling")}
        baselines["word_lookup"] = None
        if task["new_words"] < 1:
            baselines["word_lookup"] = precomputed(task["checksum"]).get("word_lookup")
            if baselines["word_lookup"] is None or model["layers"][score["layer"]] > RANDOM_WIDTH:
                too_weak[task["name"]] = None
        scores.append({**score, **baselines, "metric": "accuracy", "value": score["accuracy"]})
    notices = list(report["notices"])
    if too_weak:
        text = (
            f"This result is from an earlier Linspector, whose baselines understate what "
            f"memorising words gives on {', '.join(too_weak)}: its random vectors have "
            f"{RANDOM_WIDTH} dimensions, whatever the layer's width. Run it again for today's."
        )
        notices.append({"kind": "earlier-baselines", "text": text})
    return {
        **report,
        "format": 2,
        "model": {**model, "sees_spelling": _layers_that_see_spelling(model)},
        "tasks": [{**task, **_types(task)} for task in report["tasks"]],
        "notices": notices,
        "scores": scores,
    }


def _types(task: Json) -> Json:
    """Format 1 does not say that an own task has pairs, so such a task is taken for words."""
    in_context = task.get("sentences") is not None
    on_words = InputType.WORD if task["suite"] == OWN else word_input_type(task["id"])
    input_type = InputType.WORD_IN_SENTENCE if in_context else on_words
    return {"input_type": input_type, "label_type": LabelType.CLASS}


def _layers_that_see_spelling(model: Json) -> list[str]:
    if model["format"].startswith("AllenNLP"):
        # Its usual names: the word table is `tokens`, and the letters are `token_characters`.
        letters = any(name in layer for layer in model["layers"] for name in ("characters", "elmo"))
        if model["pooling"]:
            return list(model["layers"])
        return [layer for layer in model["layers"] if letters and not layer.endswith("_tokens")]
    sees = any(name in model["format"] for name in FORMATS_THAT_SEE_SPELLING)
    return list(model["layers"]) if sees else []
