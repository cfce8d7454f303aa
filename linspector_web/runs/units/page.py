"""An explanation of units, arranged for its page. Kernels, heatmaps and graphs load on demand."""

from collections.abc import Callable
from typing import Any

from linspector_web.jobs.job import Json
from linspector_web.runs.page import Filter, ResultPage, public, public_notices
from linspector_web.runs.task_cards import known_task_card
from probing.units.counts import LABEL_COUNTS, labelled_units

SHADES = 4


class UnitsPage(ResultPage[Json]):
    template = "result/units.html"

    def load(self, report: Json) -> Json:
        """An `Explanation` holds activations that its JSON lacks, so it cannot be made again."""
        return report

    def context(self, result: Json) -> dict[str, Any]:
        return _arrange(result)

    def for_owner(self, report: Json, detail: Callable[[str], Json]) -> Json:
        if not report["has_private_text"]:
            return report
        sets = [
            _quoted(each, detail(f"text-{number}")["units"])
            for number, each in enumerate(report["sets"])
        ]
        return {**report, "sets": sets}

    def for_link_holder(self, report: Json) -> Any:
        return _public_explanation(report)(report)


PAGE = UnitsPage()


def _quoted(unit_set: Json, quotes: list[list[Json]]) -> Json:
    units = [
        {**unit, "top": [quote | entry for quote, entry in zip(top, unit["top"], strict=True)]}
        for unit, top in zip(unit_set["units"], quotes, strict=True)
    ]
    return {**unit_set, "units": units}


def _public_explanation(report: Json) -> Filter:
    """Also of a trained TextCNN. The owner's own labels become "label 1" and so on."""
    own_text, names = report["has_private_text"], {}
    if own_text:
        labels = dict.fromkeys(report["labels"] + report.get("training", {}).get("labels", []))
        names = {label: f"label {number}" for number, label in enumerate(labels, 1)}
        names |= {report[usual]: usual for usual in ("other", "dead")}

    def label(given: str) -> str:
        return names[given] if own_text else given

    def each_label(given: list[str]) -> list[str]:
        return list(map(label, given))

    def by_label(counts: Json | None) -> Json | None:
        return counts and {label(given): count for given, count in counts.items()}

    counts = dict.fromkeys(LABEL_COUNTS, by_label)
    quotes = () if own_text else ("text", "before", "after")
    unit = public(label=label, twin=public(), top=public(*quotes, label=label, sentences=by_label))
    file = public("name", "checksum")
    return public(
        *("version", "language", "language_name", "suite", "pooling", "artifact"),
        model=public("name", "format", "fingerprint"),
        corpus=file,
        unseen=file,
        task=public("id", "name", "checksum"),
        labels=each_label,
        other=label,
        dead=label,
        thresholds=public(),
        notices=public_notices(own_text=own_text),
        layers=public("name", **counts),
        pruning=public("sets"),
        # The matrix is named only to save a look at each of its numbers.
        sets=public("name", "layer", "correlation", units=unit, **counts),
        training=public(
            *("version", "fingerprint", "rows"),
            curve=public(),
            labels=each_label,
            vectors=public("name", "fingerprint"),
            corpus=file,
            test=file,
        ),
    )


def _arrange(report: Json) -> dict[str, Any]:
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
        "has_towers": any(each["name"] == "L1-3" for each in sets),
        "task_cards": _task_cards(report),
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


def _task_cards(report: Json) -> list[dict[str, Any]]:
    """Of an own task we know no question, and its words are on the units' cards."""
    if not report.get("task") or report["has_private_text"]:
        return []
    return [known_task_card(report["task"]["id"], report["suite"], report["labels"])]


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
