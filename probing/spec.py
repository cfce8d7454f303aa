"""What a run is asked to do. Light to import.

An option is one field here. The library, the command, `--server`, the API and the repeat command
all find it through `RunSpec.options()`.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, cast, get_args

from probing_data.options import (
    REQUIRED,
    OptionSet,
    as_seed,
    check_choice,
    names_in,
    option,
    several,
)
from probing_data.suites import DEFAULT_SUITE
from probing_data.tables import Columns

Protocol: TypeAlias = Literal["converged", "paper"]
Pooling: TypeAlias = Literal["mean", "first", "last"]
Precision: TypeAlias = Literal["auto", "float32", "bfloat16"]
Device: TypeAlias = Literal["auto", "cpu", "cuda", "mps"]
Analysis: TypeAlias = Literal["random-weights", "mdl", "control", "pair-features", "erasure"]

PRECISION_HELP = "auto is bfloat16 where the hardware has it and a trial shows no harm."
LANGUAGE_HELP = "A code or English name, such as de."


def asked_device(device: Device) -> Device:
    """LINSPECTOR_DEVICE stands in for `auto`. So a site's jobs get it from their worker."""
    if device != "auto":
        return device
    setting = os.environ.get("LINSPECTOR_DEVICE", "").strip() or "auto"
    check_choice("LINSPECTOR_DEVICE", setting, Device)
    return cast(Device, setting)


def _analyses(typed: str | Iterable[str] | None) -> tuple[str, ...]:
    names = [name.lower() for name in names_in(typed)]
    for name in set(names) - {"all"}:
        check_choice("analysis", name, Analysis)
    return tuple(name for name in get_args(Analysis) if name in names or "all" in names)


@dataclass(frozen=True)
class NamedCheckpoint:
    name: str
    checkpoint: Any = field(repr=False)


def _checkpoints(given: Any) -> tuple[Any, ...]:
    """A mapping names its checkpoints, unless it holds tensors and so is one itself."""
    if not isinstance(given, Mapping):
        return several(given)
    if any(hasattr(value, "shape") for value in given.values()):
        return (given,)
    return tuple(
        NamedCheckpoint(key if isinstance(key, str) else f"step {key}", checkpoint)
        for key, checkpoint in given.items()
    )


@dataclass(frozen=True, kw_only=True)
class Options(OptionSet):
    """How a model is opened and run. A source ignores what does not apply to it."""

    language: str | None = option(None, LANGUAGE_HELP)  # a source is given its code
    member: str | None = option(None, "The file to use, where there are several.", metavar="NAME")
    pooling: Pooling = option("mean", "How the pieces of a word or sentence become one vector.")
    chat_template: bool = option(False, "Give each sentence as a user's turn in the model's chat.")
    precision: Precision = option("float32", PRECISION_HELP)
    device: Device = option("auto", "auto is a GPU where there is one.", local=True)
    cache: bool = option(
        True, "Reuse finished work, and store this.", flag="--cache/--no-cache", local=True
    )


@dataclass(frozen=True, kw_only=True)
class RunSpec(Columns, Options):
    """A model, its tasks, and how to probe it. `RunSpec(**spec.to_dict())` gives it back."""

    model: Any
    language: str = option(REQUIRED, LANGUAGE_HELP)
    precision: Precision = option("auto", PRECISION_HELP)
    suite: str = option(DEFAULT_SUITE, "The task suite: published, contextual, bundled or local.")
    tasks: tuple[str, ...] = option((), "The tasks. Default: all.", metavar="ID,…")
    layers: tuple[str, ...] = option(
        (), "The layers. Default: all but those inside another.", metavar="NAME,…"
    )
    protocol: Protocol = option("converged", "How the probes are fitted.")
    analyses: tuple[Analysis, ...] = option(
        (), f"{', '.join(get_args(Analysis))} or all.", metavar="NAME,…", parse=_analyses
    )
    seed: int = option(0, "For the paper protocol, splits, bootstraps and analyses.", parse=as_seed)
    checkpoints: tuple[Any, ...] = option(
        (),
        "An earlier state or revision, or all that were saved with the model.",
        metavar="PATH",
        flag="--checkpoint",
        parse=_checkpoints,
        repeated=True,
        local=True,
    )
    task_dirs: tuple[Any, ...] = option(
        (),
        "Your own tasks, or one table.",
        metavar="DIR",
        flag="--task-dir",
        repeated=True,
        local=True,
    )
