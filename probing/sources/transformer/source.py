"""A transformer as a source, and the same architecture with other weights."""

import copy
from collections.abc import Mapping
from typing import Any

import torch

from probing.schema import Notice, Objective
from probing.sources.base import Identity, Session, Source
from probing.sources.neural.hardware import Hardware
from probing.sources.neural.weights import fingerprint, named_tensors
from probing.sources.transformer.loadable import Loadable
from probing.sources.transformer.random_weights import untrained_like
from probing.sources.transformer.session import SessionWithHead, TransformerSession
from probing.sources.transformer.weights import build_encoder
from probing.spec import Precision
from probing_data.progress import Progress, silent


class Transformer(Loadable):
    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        return TransformerSession(self, precision, progress)

    def session_with_head(self, progress: Progress = silent) -> SessionWithHead:
        return SessionWithHead(self, progress)

    def with_random_weights(self, seed: int) -> Source:
        return Untrained(self, seed)

    def own_checkpoint(self, checkpoint: Any) -> Source | None:
        weights = dict(named_tensors(dict(checkpoint))) if isinstance(checkpoint, Mapping) else {}
        return WithStateDict(self, weights) if weights else None

    def holds(self, weights: Mapping[str, torch.Tensor]) -> bool:
        """Whether these are the very tensors of a live model, and so change when it is trained."""
        return False


class _WithOtherWeights(Transformer):
    def __init__(self, name: str, model: Transformer) -> None:
        super().__init__(name, model.config, model.options)
        self.model = model

    def load_tokenizer(self) -> Any:
        return self.model.load_tokenizer()

    def chat_template(self) -> str | None:
        return self.model.chat_template()


class WithStateDict(_WithOtherWeights):
    """A checkpoint in memory. Neither its tensors nor the model's are changed."""

    def __init__(self, model: Transformer, state_dict: Mapping[str, torch.Tensor]) -> None:
        super().__init__("the state_dict", model)
        self._weights = {key: each.detach() for key, each in state_dict.items()}
        self._build(self._weights, "auto")  # wrong weights are refused before the work starts

    def build(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> tuple[Any, tuple[Notice, ...]]:
        encoder, notices = self._build(self._weights, hardware.dtype, head)
        if self.model.holds(self._weights):
            text = (
                f"The checkpoint '{self.name}' shares its tensors with the live model, so it has "
                "the model's present weights. Keep copy.deepcopy(model.state_dict()) at each step."
            )
            notices.append(Notice("live-weights", text))
        return encoder, tuple(notices)

    def check_head(self) -> Objective:
        objective = self.model.check_head()
        self._build(self._weights, "auto", objective)
        return objective

    def identify(self) -> Identity:
        return Identity(fingerprint(self._weights), "weights")

    def _build(
        self, weights: Mapping[str, torch.Tensor], dtype: Any, head: Objective | None = None
    ) -> tuple[Any, list[Notice]]:
        notices: list[Notice] = []
        settings = copy.deepcopy(self.config.settings)  # it may be the live model's own
        built = build_encoder(self.name, settings, weights, dtype, None, notices.append, head)
        return built, notices


class Untrained(_WithOtherWeights):
    """A model's architecture and tokenizer, with the weights that training would start from."""

    def __init__(self, trained: Transformer, seed: int) -> None:
        super().__init__(f"{trained.name} with random weights", trained)
        self.seed = seed

    def build(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> tuple[Any, tuple[Notice, ...]]:
        trained, _ = self.model.build(hardware, progress, head)  # which reads no weights
        return untrained_like(self.name, trained, self.seed, hardware), ()

    def identify(self) -> None:
        """No report names it."""
