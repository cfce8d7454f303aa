"""The headline counts of an explanation's JSON. Light to import."""

from typing import Any

LABEL_COUNTS = ("counts", "shuffled", "confirmed", "confirmed_shuffled")


def labelled_units(report: dict[str, Any]) -> dict[str, float]:
    """Each count that the report has, summed over its sets and the text's own labels."""
    return {
        key: sum(each[key][label] for each in report["sets"] for label in report["labels"])
        for key in LABEL_COUNTS
        if report["sets"][0].get(key)
    }
