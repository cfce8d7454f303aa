"""What an intervention is asked to do. Light to import."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Literal

from probing.spec import Device, Options, Precision, RunSpec
from probing_data.errors import InputError
from probing_data.minimal_pairs.pair import Feature
from probing_data.options import OptionSet, as_seed, option

MOST_PAIRS = 5000


def _max_pairs(count: Any) -> int:
    if not isinstance(count, Integral) or not 2 <= int(count) <= MOST_PAIRS:
        raise InputError(f"The most pairs to test is {count!r}. Give 2 to {MOST_PAIRS:,}.")
    return int(count)


@dataclass(frozen=True, kw_only=True)
class InterventionSpec(OptionSet):
    """A model, a treebank or one's own pairs, and where to intervene."""

    model: Any
    pairs: Any = field(repr=False)  # CoNLL-U and UniMorph files, or pairs with a marked cue
    direction: Any = field(default=None, repr=False)  # a vector, or a mapping from layer to vector
    towards: str | None = None  # the class that `direction` points to
    feature: Feature = option("number", "For a treebank: what the verb agrees in.")
    layers: tuple[str, ...] = option((), "The layers. Default: all.", metavar="NAME,…")
    max_pairs: int = option(200, "The most pairs to test.", parse=_max_pairs)
    adjacent: Literal["auto", "keep", "skip"] = option(
        "auto",
        "For a decoder, the pairs whose verb directly follows the subject. auto skips a "
        "treebank's if it has enough others.",
    )
    seed: int = option(0, "For the split, the pairs and the random directions.", parse=as_seed)
    language: str | None = option(None, "For a model that must be told it: a code, such as de.")
    member: str | None = RunSpec.like("member")
    precision: Precision = option("auto", "auto is float32, since bfloat16 can change a choice.")
    device: Device = RunSpec.like("device")
    cache: bool = RunSpec.like("cache")

    @property
    def sources(self) -> list[Any]:
        """The files, tables or rows in `pairs`."""
        if isinstance(self.pairs, list | tuple):
            return list(self.pairs)
        return [] if self.pairs is None else [self.pairs]

    @property
    def model_options(self) -> Options:
        precision: Precision = "float32" if self.precision == "auto" else self.precision
        return Options(
            language=self.language, member=self.member, precision=precision, device=self.device
        )
