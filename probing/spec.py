"""The choices that a user has, shared by every interface. Light to import."""

import os
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, TypeAlias, get_args

from probing_data.errors import InputError

Protocol: TypeAlias = Literal["converged", "paper"]
Pooling: TypeAlias = Literal["mean", "first", "last"]
Precision: TypeAlias = Literal["auto", "float32", "bfloat16"]
Device: TypeAlias = Literal["auto", "cpu", "cuda"]
Analysis: TypeAlias = Literal["random-weights", "mdl", "control", "pair-features", "erasure"]


@dataclass(frozen=True)
class Options:
    """How a model is opened and run. A source ignores what does not apply to it."""

    language: str | None = None  # a code; it decides letter case and key prefixes
    member: str | None = None  # the file to use, where an archive or folder holds several
    pooling: Pooling = "mean"
    precision: Precision = "float32"
    device: Device = "auto"

    def __post_init__(self) -> None:
        check_choice("pooling", self.pooling, Pooling)
        check_choice("precision", self.precision, Precision)
        check_choice("device", self.device, Device)

    def allows_hub(self, name: str) -> bool:
        return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in hub_patterns())


def hub_patterns() -> list[str]:
    """The Hub names that the operator allows, as shell patterns."""
    setting = os.environ.get("LINSPECTOR_HUB_MODELS", "").strip() or "*"
    return [] if setting.lower() == "off" else setting.replace(",", " ").split()


def check_choice(what: str, value: str, choices: object) -> None:
    if value not in get_args(choices):
        allowed = ", ".join(get_args(choices))
        raise InputError(f"Unknown {what} '{value}'. Choose one of: {allowed}.")
