"""What a transformer on disk and one in memory have in common."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import torch
from transformers.activations import NewGELUActivation

from probing.schema import Notice, Objective
from probing.sources.base import Extraction, Identity, SentenceScores, Session, Source
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.hardware import Hardware, choose_hardware
from probing.sources.neural.weights import fingerprint, named_tensors
from probing.sources.transformer.config import Config
from probing.sources.transformer.encoding import Encoding
from probing.sources.transformer.families import encoder_of
from probing.sources.transformer.head import objective_of
from probing.sources.transformer.language_model import LanguageModel
from probing.sources.transformer.scoring import score_sentences
from probing.sources.transformer.weights import build_encoder
from probing.spec import Options, Precision
from probing_data.progress import Progress, portion, silent
from probing_data.task import Target

MIN_COSINE = 0.99  # between a piece's state in bfloat16 and in float32
T = TypeVar("T")


class LoadedModel(NamedTuple):
    encoder: Any  # or the whole language model, if it was loaded with its head
    tokenizer: Any
    notices: tuple[Notice, ...] = ()


class Transformer(Source):
    format = "Hugging Face transformer"

    def __init__(self, name: str, config: Config, options: Options) -> None:
        self.name = name
        self.config = config
        self.options = options
        self.layers = config.layers

    @abstractmethod
    def load(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> LoadedModel:
        """Give an encoder that is not the caller's own object, ready to run on the `hardware`."""

    @abstractmethod
    def load_tokenizer(self) -> Any:
        """The one that `load` gives."""

    @abstractmethod
    def identify(self) -> Identity | None:
        """As `Session.identify`."""

    def session(self, progress: Progress = silent, precision: Precision | None = None) -> Session:
        return TransformerSession(self, precision, progress)

    def check_head(self) -> Objective:
        return objective_of(self.name, self.config)

    def session_with_head(self, progress: Progress = silent) -> "SessionWithHead":
        return SessionWithHead(self, progress)

    def identify_with_head(self) -> Identity | None:
        return self.identify()

    def tries_bfloat16(self) -> bool:
        hardware = choose_hardware(self.options, on_trial=True)
        return self.options.precision == "auto" and hardware.precision == "bfloat16"

    def with_random_weights(self, seed: int) -> Source:
        return Untrained(self, seed)

    def own_checkpoint(self, checkpoint: Any) -> Source | None:
        weights = dict(named_tensors(dict(checkpoint))) if isinstance(checkpoint, Mapping) else {}
        return WithStateDict(self, weights) if weights else None

    def holds(self, weights: Mapping[str, torch.Tensor]) -> bool:
        """Whether these are the very tensors of a live model, and so change when it is trained."""
        return False

    def differs_from(self, other: Source) -> str | None:
        if not isinstance(other, Transformer):
            return f"it is no {self.format}"
        return self.config.differs_from(other.config)


class TransformerSession(Session):
    """Under `auto` it starts in bfloat16, and loads float32 if the targets fail the trial."""

    def __init__(self, source: Transformer, agreed: Precision | None, progress: Progress) -> None:
        self._source = source
        options = source.options
        self._is_settled = bool(agreed) and options.precision == "auto"
        if agreed and self._is_settled:
            options = replace(options, precision=agreed)
        self._load(choose_hardware(options, on_trial=True), progress)

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress = silent
    ) -> Extraction:
        source = self._source
        notices = source.config.notices
        if self._hardware.precision == "bfloat16" and not self._is_settled:
            with self._encoding(targets, layers) as encoding:
                cosine = encoding.cosine_with_float32()
                if cosine >= MIN_COSINE or source.options.precision != "auto":
                    if cosine < MIN_COSINE:
                        notices += (_rounded(source.name, cosine),)
                    return self._run(encoding, notices, progress)
            del encoding, self._model  # so that only one copy of the weights is in memory
            self._load(choose_hardware(source.options), portion(progress, 0, 0))
        with self._encoding(targets, layers) as encoding:
            return self._run(encoding, notices, progress)

    def identify(self) -> Identity | None:
        return self._kept("identity", self._source.identify)

    def passes_bfloat16_trial(self, targets: Sequence[Target], layers: Sequence[str]) -> bool:
        with self._encoding(targets, layers) as encoding:
            return encoding.cosine_with_float32() >= MIN_COSINE

    def _load(self, hardware: Hardware, progress: Progress) -> None:
        progress(f"Loading {self._source.name}", 0)
        self._hardware = hardware
        self._model = self._kept(hardware, lambda: self._source.load(hardware, progress))
        _fuse_activations(self._model.encoder)

    def _kept(self, key: object, make: Callable[[], T]) -> T:
        kept: dict[object, T] = {} if self._source.kept is None else self._source.kept
        if key not in kept:
            kept[key] = make()
        return kept[key]

    def _encoding(self, targets: Sequence[Target], layers: Sequence[str]) -> "closing[Encoding]":
        source, (encoder, tokenizer, _) = self._source, self._model
        numbered = {n: layer for n, layer in enumerate(source.layers) if layer.name in layers}
        template = source.chat_template() if source.options.chat_template else None
        return closing(
            Encoding(source.name, encoder, tokenizer, targets, numbered, source.options, template)
        )

    def _run(
        self, encoding: Encoding, notices: tuple[Notice, ...], progress: Progress
    ) -> Extraction:
        return Extraction(
            encoding.run(progress),
            encoding.found,
            self._hardware.precision,
            self._source.options.pooling,
            notices=notices + self._model.notices + encoding.notices,
            reading=encoding.reading,
            chat_template=self._source.options.chat_template,
        )


class SessionWithHead(TransformerSession):
    """Here `auto` is float32, since bfloat16 changes which of two close sentences wins."""

    abilities = ("embed", "log_probabilities")

    def __init__(self, source: Transformer, progress: Progress) -> None:
        self._objective = source.check_head()
        super().__init__(source, "float32", progress)

    def log_probabilities(
        self, sentences: Sequence[str], progress: Progress = silent
    ) -> SentenceScores:
        return score_sentences(self.language_model, sentences, progress)

    def identify(self) -> Identity | None:
        return self._kept("identity with head", self._source.identify_with_head)

    def _load(self, hardware: Hardware, progress: Progress) -> None:
        source = self._source
        progress(f"Loading {source.name}", 0)
        model, tokenizer, notices = self._kept(
            (hardware, self._objective), lambda: source.load(hardware, progress, self._objective)
        )
        _fuse_activations(model)
        self._hardware, self._model = hardware, LoadedModel(encoder_of(model), tokenizer, notices)
        self.language_model = LanguageModel(
            source.name, model, tokenizer, self._objective, source.options.language
        )
        self.language_model.notices += source.config.notices + notices


def _fuse_activations(encoder: Any) -> None:
    """transformers computes GPT-2's GELU in eight passes over the states, and torch in one."""
    for part in list(encoder.modules()):
        for name, child in part.named_children():
            if type(child) is NewGELUActivation:
                setattr(part, name, torch.nn.GELU(approximate="tanh"))


def _rounded(name: str, cosine: float) -> Notice:
    return Notice(
        "low-precision",
        f"bfloat16 changes the vectors of {name}: on a sample, their cosine with those of float32 "
        f"is as low as {cosine:.2f}. Choose the precision auto or float32.",
    )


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

    def load(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> LoadedModel:
        # A copy, because RWKV rescales its weights in place.
        weights = {key: each.to("cpu", copy=True) for key, each in self._weights.items()}
        encoder, notices = self._build(weights, hardware.dtype, head)
        if self.model.holds(self._weights):
            text = (
                f"The checkpoint '{self.name}' shares its tensors with the live model, so it has "
                "the model's present weights. Keep copy.deepcopy(model.state_dict()) at each step."
            )
            notices.append(Notice("live-weights", text))
        return LoadedModel(encoder.to(hardware.device), self.load_tokenizer(), tuple(notices))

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

    def load(
        self, hardware: Hardware, progress: Progress, head: Objective | None = None
    ) -> LoadedModel:
        trained, tokenizer, _ = self.model.load(hardware, progress, head)
        remedy = "Leave out the random-weights analysis."
        with torch.random.fork_rng([]), translate_errors(f"Could not build {self.name}", remedy):
            torch.default_generator.manual_seed(self.seed)
            encoder = type(trained)(copy.deepcopy(trained.config))
        # Not `to(dtype)`, which would round buffers such as rotary frequencies too.
        for weight in encoder.parameters():
            weight.data = weight.data.to(hardware.dtype)
        return LoadedModel(encoder.to(hardware.device).eval(), tokenizer)

    def identify(self) -> None:
        """No report names it."""
