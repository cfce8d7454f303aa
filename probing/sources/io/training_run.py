"""What a training run leaves in its folder, told by the names that trainers give it."""

import re
from dataclasses import dataclass
from pathlib import Path

from probing.sources.io.files import is_litter

ALL = "all"  # in place of a checkpoint: every one that was saved with the model
_STEP = re.compile(
    r"(?<![a-z])(checkpoint|ckpt|epoch|step|iter(ation)?|model_state_e)[-_=.]?\d", re.IGNORECASE
)
_WEIGHTS = re.compile(r"\.(safetensors|bin|pth?|th|ckpt)\Z")
_TRAINING_STATE = re.compile(
    r"((optimizer|scheduler|scaler|rng_state|training_(state|args))[^.]*|.*optim_states)"
    r"\.(pth?|th|bin)|events\.out\.tfevents.*"
)


@dataclass(frozen=True)
class SavedCheckpoint:
    """A checkpoint by its name inside the model's folder or archive. Never taken for a path."""

    name: str


def names_a_step(name: str) -> bool:
    """Such as `checkpoint-500`, `epoch3.vec` or `model_state_e1_b0.th`."""
    return bool(_STEP.search(name))


def is_training_state(name: str) -> bool:
    """Whether a file serves only to resume training. It may be larger than the model."""
    return bool(_TRAINING_STATE.fullmatch(name))


def checkpoints_in(folder: Path) -> dict[str, Path]:
    """The folders and files of weights that are named after a step, by their paths from here."""
    entries = [*folder.glob("*"), *folder.glob("checkpoints/*")]
    return {
        entry.relative_to(folder).as_posix(): entry
        for entry in entries
        if names_a_step(entry.name)
        and any(map(_is_weights, entry.glob("*") if entry.is_dir() else [entry]))
    }


def training_order(name: str) -> list[int | str]:
    """A key that sorts epoch 2 before epoch 10."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d+)", name))]


def _is_weights(path: Path) -> bool:
    name = path.name
    return bool(_WEIGHTS.search(name)) and not is_training_state(name) and not is_litter(name)
