"""A model as steps, each reading the output of one below it. Only the needed steps are run."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor

from probing.schema import Notice
from probing.sources.allennlp.config import Config
from probing.sources.allennlp.parts import Batch, CannotBuild, Embedder, Part, Site, Taps
from probing.sources.allennlp.tokens import Tokenizer
from probing.sources.base import Layer


@dataclass(frozen=True)
class Step:
    name: str
    part: Part | Embedder
    below: tuple["Step", ...]  # their outputs are joined; with none, it reads the tokens
    taps: Taps


@dataclass
class Network:
    root: Site
    tokenize: Tokenizer
    steps: list[Step] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # why, by layer

    def add(
        self,
        name: str,
        config: Config,
        build: Callable[..., Part | Embedder],
        *below: Step | None,
    ) -> Step | None:
        """Builds a step from its site and its input's width. None if it, or one below, fails."""
        site = replace(self.root.at(name, config), taps=Taps())
        built = tuple(step for step in below if step)
        try:
            if len(built) < len(below):
                raise CannotBuild("")
            part = build(site, sum(step.part.width for step in built))
        except CannotBuild as reason:
            self.left_out[name] = str(reason)
            return None
        self.steps.append(Step(name, part, built, site.taps))
        return self.steps[-1]

    @property
    def layers(self) -> tuple[Layer, ...]:
        layers = []
        for step in self.steps:
            layers.append(Layer(step.name, step.part.width))
            layers += [Layer(name, width, step.name) for name, width in step.taps.widths.items()]
        return tuple(layers)

    @property
    def embedders(self) -> dict[str, Embedder]:
        return {step.name: step.part for step in self.steps if isinstance(step.part, Embedder)}

    def embedders_under(self, layer: str) -> list[str]:
        """Those through which the layer reads the text."""

        def under(step: Step) -> list[str]:
            return [name for lower in step.below for name in under(lower)] or [step.name]

        return under(next(s for s in self.steps if layer == s.name or layer in s.taps.widths))

    @property
    def causes(self) -> str:
        """Why parts were left out, in sentences."""
        causes = {name: reason for name, reason in self.left_out.items() if reason}
        return " ".join(f"The layer {name} is left out: {why}." for name, why in causes.items())

    @property
    def notices(self) -> tuple[Notice, ...]:
        notices = list(dict.fromkeys(self.root.notices))
        if self.left_out:
            above = ", ".join(name for name, reason in self.left_out.items() if not reason)
            text = f"{self.causes} So are the layers above: {above}." if above else self.causes
            notices.append(Notice("unknown-part", text))
        return tuple(notices)

    def run(self, batch: Batch, requested: Collection[str]) -> dict[str, Tensor]:
        """The requested layers' outputs: sentences × tokens × features, or × 1 × features."""
        outputs: dict[str, Tensor] = {}

        def output_of(step: Step) -> Tensor:
            if step.name not in outputs:
                below = [output_of(lower) for lower in step.below]
                inputs: Any = torch.cat(below, dim=2) if below else batch
                step.taps.requested = requested
                outputs[step.name] = step.part.run(inputs)
                outputs.update(step.taps.outputs)
            return outputs[step.name]

        for step in self.steps:
            if any(name in requested for name in (step.name, *step.taps.widths)):
                output_of(step)
        return {name: outputs[name] for name in requested}
