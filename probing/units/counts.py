"""The thresholds that the analysis counts by, and its headline counts. Light to import."""

from dataclasses import dataclass
from typing import Any

from probing_data.errors import InputError

MAX_LEVELS = 20
LABEL_COUNTS = ("counts", "shuffled", "confirmed", "confirmed_shuffled")


@dataclass(frozen=True)
class Thresholds:
    apart: float = 0.1  # the two ends of a bridge have an r below this
    linked: float = 0.4  # and each has an r above this with the bridge
    levels: tuple[float, ...] = (0.2, 0.4, 0.6, 0.8)  # pairs above each are counted

    def __post_init__(self) -> None:
        if len(self.levels) > MAX_LEVELS:
            raise InputError(f"Give at most {MAX_LEVELS} levels of correlation.")
        for value in (self.apart, self.linked, *self.levels):
            if not -1 <= value <= 1:
                raise InputError(f"A threshold of r is {value}, but must be -1 to 1.")


def labelled_units(report: dict[str, Any]) -> dict[str, float]:
    """Sum each count in `report`, an explanation's JSON, over its sets and the text's labels."""
    return {
        key: sum(each[key][label] for each in report["sets"] for label in report["labels"])
        for key in LABEL_COUNTS
        if report["sets"][0].get(key)
    }
