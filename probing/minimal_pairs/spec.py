"""What a run on minimal pairs is asked to do. Light to import."""

from dataclasses import dataclass
from typing import Any

from probing.spec import Device, Precision, RunSpec
from probing_data.minimal_pairs.choice import PairChoice
from probing_data.options import option


@dataclass(frozen=True, kw_only=True)
class PairsSpec(PairChoice):
    """A model, and the pairs to score. `PairsSpec(**spec.to_dict())` gives it back."""

    model: Any
    language: str | None = option(None, "For the report, and for a model that must be told it.")
    member: str | None = RunSpec.like("member")
    precision: Precision = option(
        "auto", "auto is float32, since bfloat16 can change which sentence wins."
    )
    device: Device = RunSpec.like("device")
    cache: bool = RunSpec.like("cache")
    checkpoints: tuple[Any, ...] = RunSpec.like("checkpoints")

    def for_opening(self, language: Any) -> RunSpec:
        """How its model and checkpoints are opened. `language` is a code, or None."""
        shared = {
            name: getattr(self, name) for name in ("member", "device", "cache", "checkpoints")
        }
        precision: Precision = "float32" if self.precision == "auto" else self.precision
        return RunSpec(model=self.model, language=language, precision=precision, **shared)
