"""What a session needs of a transformer, wherever its weights come from."""

from abc import abstractmethod
from typing import Any, NamedTuple

from probing.schema import Notice, Objective
from probing.sources.base import Identity, Source
from probing.sources.neural.hardware import Hardware, choose_hardware
from probing.sources.transformer.config import Config
from probing.sources.transformer.deferred import deferring
from probing.sources.transformer.head import objective_of
from probing.sources.transformer.placement import place
from probing.spec import Options
from probing_data.progress import Progress


class LoadedModel(NamedTuple):
    encoder: Any  # or the whole language model, if it was loaded with its head
    tokenizer: Any
    notices: tuple[Notice, ...] = ()


class Loadable(Source):
    format = "Hugging Face transformer"

    def __init__(self, name: str, config: Config, options: Options) -> None:
        self.name = name
        self.config = config
        self.options = options
        self.layers = config.layers

    @abstractmethod
    def build(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> tuple[Any, tuple[Notice, ...]]:
        """An encoder that is not the caller's own object. What would take memory is `Deferred`."""

    @abstractmethod
    def load_tokenizer(self) -> Any:
        """The one that `load` gives."""

    @abstractmethod
    def identify(self) -> Identity | None:
        """As `Session.identify`."""

    def load(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> LoadedModel:
        """Ready to run on the `hardware`."""
        tokenizer = self.load_tokenizer()
        with deferring():
            encoder, notices = self.build(hardware, progress, head)
        placed = place(self.name, encoder, hardware.device)
        return LoadedModel(placed, tokenizer, notices + hardware.notices)

    def check_head(self) -> Objective:
        return objective_of(self.name, self.config)

    def identify_with_head(self) -> Identity | None:
        return self.identify()

    def tries_bfloat16(self) -> bool:
        hardware = choose_hardware(self.options, on_trial=True)
        return self.options.precision == "auto" and hardware.precision == "bfloat16"

    def differs_from(self, other: Source) -> str | None:
        if not isinstance(other, Loadable):
            return f"it is no {self.format}"
        return self.config.differs_from(other.config)
