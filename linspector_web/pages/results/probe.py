"""A probe's report, arranged for its page."""

from typing import Any

from probing.report import FINAL

LOW_COVERAGE = 0.9


def context(report: dict[str, Any]) -> dict[str, Any]:
    tasks = {task["id"]: task for task in report["tasks"]}
    layers = list(report["model"]["layers"])
    checkpoints = [checkpoint["name"] for checkpoint in report["checkpoints"]]
    scores = {(each["task"], each["layer"], each["checkpoint"]): each for each in report["scores"]}

    rows = []
    for task in tasks:
        finals = [scores[key] for layer in layers if (key := (task, layer, FINAL)) in scores]
        best = max(finals, key=lambda score: score["dev_accuracy"], default=None)
        for score in finals:
            earlier = [scores.get((task, score["layer"], name), {}) for name in checkpoints[:-1]]
            rows.append(
                {
                    **score,
                    "task": tasks[task],
                    "best": score is best,
                    "earlier": [each.get("accuracy") for each in earlier],
                }
            )
    low = [row for row in rows if row["best"] and row["coverage"] < LOW_COVERAGE]
    return {
        "report": report,
        "rows": rows,
        "layers": [layer for layer in layers if any(row["layer"] == layer for row in rows)],
        "earlier": checkpoints[:-1],
        "in_context": any(task["seen_sentences"] is not None for task in tasks.values()),
        "lookup": report["checkpoints"][-1]["lookup"],
        "least_covered": min(low, key=lambda row: row["coverage"], default=None),
        "low_coverage_tasks": len(low),
        "chart_data": {
            "tasks": [{"id": task["id"], "name": task["name"]} for task in tasks.values()],
            "layers": layers,
            "checkpoints": checkpoints,
            "best": {row["task"]["id"]: row["layer"] for row in rows if row["best"]},
            "scores": [
                {
                    name: each[name]
                    for name in ("task", "layer", "checkpoint", "accuracy", "majority")
                }
                for each in report["scores"]
            ],
        },
    }
