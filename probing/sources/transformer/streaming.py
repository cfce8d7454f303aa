"""Running a model with the weights of only one block in memory.

Each batch has a thread, which hands over before each block. So all batches pass through a block
before the next one is read, and the model's own forward pass still does all the computing.
"""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, Self

from torch import Tensor
from torch.nn import Module, ModuleList

from probing.sources.transformer.deferred import Deferred
from probing.sources.transformer.turns import hand_over


def streamed_parts(model: Any) -> list[Module]:
    """The blocks, and a head's output layer, which is often larger than one."""
    output = model.get_output_embeddings() if hasattr(model, "get_output_embeddings") else None
    return [*_listed(model), *([output] if isinstance(output, Module) else [])]


def _listed(module: Module) -> Iterator[Module]:
    for child in module.children():
        if isinstance(module, ModuleList) and not isinstance(child, ModuleList):
            yield child
        else:
            yield from _listed(child)


def stream(parts: Iterable[Module]) -> None:
    """From now on, each part computes its `Deferred` weights when it is called."""
    shared = _Stream()
    for part in parts:
        if any(isinstance(weight, Deferred) for weight in part.parameters()):
            kind: Any = type(part)
            part.__class__, vars(part)["_stream"] = _streaming(kind), shared


def is_streamed(model: Module) -> bool:
    return any("_stream" in vars(part) for part in model.modules())


class _Stream:
    """Holds the weights of the part that ran last."""

    def __init__(self) -> None:
        self._values: dict[int, Tensor] = {}  # by the id of their `Deferred`
        self._lock = threading.Lock()

    def __deepcopy__(self, memo: object) -> Self:
        return self  # a twin of the model shares its weights

    @contextmanager
    def supplying(self, part: Module) -> Iterator[None]:
        with self._lock:
            places: list[tuple[dict[str, Any], str, Any]] = [
                (module._parameters, name, weight)
                for module in part.modules()
                for name, weight in module._parameters.items()
                if isinstance(weight, Deferred)
            ]
            if self._values.keys() != {id(weight) for _, _, weight in places}:
                self._values = {}  # first, so that two parts are never held at once
                self._values = {id(weight): weight.value() for _, _, weight in places}
            try:
                for parameters, name, weight in places:
                    parameters[name] = self._values[id(weight)]
                yield
            finally:
                for parameters, name, weight in places:
                    parameters[name] = weight


@cache
def _streaming(kind: type[Module]) -> type:
    """Not a hook, which would read a block's weights even where an intervention skips it."""

    @wraps(kind.forward)
    def forward(part: Module, *arguments: Any, **keywords: Any) -> Any:
        hand_over()
        with vars(part)["_stream"].supplying(part):
            return kind.forward(part, *arguments, **keywords)

    return type(kind.__name__, (kind,), {"forward": forward})
