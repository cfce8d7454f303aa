"""The choices in training a TextCNN. Light to import."""

from dataclasses import dataclass

from probing_data.errors import InputError

LIMITS = {
    "kernels": (2, 256),
    "dimensions": (2, 1024),
    "epochs": (1, 200),
    "patience": (1, 200),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True)
class Settings:
    kernels: int = 64  # in each of the six sets
    dimensions: int = 128  # of the embedding; pretrained vectors bring their own
    epochs: int = 25  # at most
    patience: int = 5  # epochs without a better held-out score before training stops
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise InputError(f"The setting {name} is {value}, but must be {least} to {most:,}.")
