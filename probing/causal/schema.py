"""The parts of an intervention's report. Light to import."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from probing.schema import ModelRecord, Notice, Objective

Interval: TypeAlias = tuple[float, float]  # 95%
HeldOut: TypeAlias = Literal["own", "seeded", "none"]  # how the data was cut in two

FEWEST_PAIRS = 30  # that the model has right, for a verdict
CLEAR_LEAD = 0.1  # over the random direction's share of flips, to say that a model uses a feature
LEVEL = 0.05


@dataclass(frozen=True)
class LayerEffect:
    """What is about flips is over the pairs that the model had right, and None without any."""

    layer: str
    probe_accuracy: float | None = None  # on held-out cues; None where pairs have no classes
    probe_interval: Interval | None = None
    flipped: float | None = None  # the share in which the model now prefers the other form
    interval: Interval | None = None
    random_flipped: float | None = None
    random_interval: Interval | None = None
    effect: float | None = None  # the mean fall in the right form's log-odds, in nats
    effect_interval: Interval | None = None
    random_effect: float | None = None
    random_effect_interval: Interval | None = None
    p_value: float | None = None  # of flipped against random_flipped, corrected across layers
    readable: bool = False  # the probe beats the majority class
    used: bool = False  # the shift flips clearly more than the random one, in a sound test


@dataclass(frozen=True)
class Example:
    """A tested sentence. Probabilities are those of its right form among the two."""

    text: str
    cue: tuple[int, int]  # characters
    target: tuple[int, int]
    other_form: str
    layer: str
    before: float
    after: float
    after_random: float

    def marked(self) -> str:
        """Such as `The [keys] are/is here.`"""
        insertions = [
            (self.cue[0], "["),
            (self.cue[1], "]"),
            (self.target[1], f"/{self.other_form}"),
        ]
        text = self.text
        for at, insertion in sorted(insertions, reverse=True):
            text = text[:at] + insertion + text[at:]
        return text


@dataclass(frozen=True)
class InterventionRecord:
    """All that a sweep found. `InterventionReport` adds the ways to read it and take it away."""

    version: str
    model: ModelRecord
    objective: Objective
    precision: str
    seed: int
    feature: str | None  # of a treebank; None for the user's own pairs
    files: tuple[str, ...]
    split: HeldOut
    direction: Literal["means", "own"]
    learned_from: int  # cues, in both parts of the data together
    pairs: int
    accuracy: float  # the share of them that the model has right, before any shift
    accuracy_interval: Interval
    right: int
    adjacent: int  # pairs whose form a decoder predicts from the shifted cue's own last piece
    balanced_accuracy: float  # the mean over classes, where a liking for one of them scores 0.5
    balanced_interval: Interval
    probed: int  # the cues on which the probes are tested
    majority: float | None  # the share of the commonest class among those
    depth: int  # how many layers the model has, tested or not
    layers: tuple[LayerEffect, ...]
    skipped: dict[str, int]  # by reason
    notices: tuple[Notice, ...] = ()
    command: str = ""  # repeats the run; empty if it had pairs or a direction in memory
    examples: tuple[Example, ...] = field(default=(), repr=False, compare=False)  # they quote text
    name: str = ""  # what its owner calls the run

    @property
    def title(self) -> str:
        return self.name or self.model.name

    @property
    def is_above_chance(self) -> bool:
        return self.balanced_interval[0] > 0.5

    @property
    def has_enough_pairs(self) -> bool:
        return self.right >= FEWEST_PAIRS

    @property
    def strongest(self) -> LayerEffect:
        return max(self.layers, key=lambda layer: layer.flipped or 0)

    def layer(self, name: str) -> LayerEffect:
        return {each.layer: each for each in self.layers}[name]
