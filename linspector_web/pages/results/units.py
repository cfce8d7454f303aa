"""An explanation of units, arranged for its page. Kernels, heatmaps and graphs load on demand."""

from typing import Any

from probing.units.counts import labelled_units

SHADES = 4


def context(report: dict[str, Any]) -> dict[str, Any]:
    sets, layers = report["sets"], report["layers"]
    totals = layers if len(layers) < len(sets) else []
    units = sum(len(each["units"]) for each in sets)
    noun = "kernel" if "corpus" in report else "dimension"
    all_labels = [*report["labels"], report["other"], report["dead"]]
    lowest = [each["lowest_r"] for each in sets if each["pairs"]]
    return {
        "report": report,
        "has_private_text": report["has_private_text"],
        "noun": noun,
        "totals": totals,
        # Results that lack "unseen" listed the bridges that were found first, not the clearest.
        "bridges_are_ranked": "unseen" in report
        or all(each["bridges"] == len(each["bridge_list"]) for each in sets),
        "label_rows": [
            {
                "label": label,
                "cells": [_cell(each, label) for each in sets],
                "totals": [_cell(each, label) for each in totals],
            }
            for label in all_labels
        ],
        "summary": {
            "units": units,
            **labelled_units(report),
            "lowest_r": min(lowest, default=None),
            **{
                key: sum(each[key] for each in sets)
                for key in ("pairs", "well_below_zero", "bridges")
            },
        },
        "page_data": {
            "noun": noun,
            "all_labels": all_labels,
            "sets": [{"name": each["name"], "bridges": each["bridges"]} for each in sets],
            **{key: report[key] for key in ("labels", "pruning")},
        },
    }


def _cell(group: dict[str, Any], label: str) -> dict[str, Any]:
    count = group["counts"][label]
    share = count / sum(group["counts"].values())
    shade = min(SHADES, 1 + int(2.5 * SHADES * share)) if count else 0
    return {
        "set": group["name"],
        "count": count,
        "shuffled": group["shuffled"][label],
        "confirmed": (group.get("confirmed") or {}).get(label),
        "shade": shade,
    }
