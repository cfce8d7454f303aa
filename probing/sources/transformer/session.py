"""A transformer that is loaded: its trial of bfloat16, its vectors, and its sentences' scores."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

import torch
from transformers.activations import NewGELUActivation

from probing.probes.devices import device_for_fits
from probing.schema import Notice
from probing.sources.base import Extraction, Identity, SentenceScores, Session
from probing.sources.neural.hardware import Hardware, choose_hardware
from probing.sources.transformer.encoding import Encoding
from probing.sources.transformer.families import encoder_of
from probing.sources.transformer.language_model import LanguageModel
from probing.sources.transformer.loadable import Loadable, LoadedModel
from probing.sources.transformer.scoring import score_sentences
from probing.spec import Precision
from probing_data.progress import Progress, portion, silent
from probing_data.task import Target

MIN_COSINE = 0.99  # between a piece's state in bfloat16 and in float32
T = TypeVar("T")


class TransformerSession(Session):
    """Under `auto` it starts in bfloat16, and loads float32 if the targets fail the trial."""

    def __init__(self, source: Loadable, agreed: Precision | None, progress: Progress) -> None:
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
            device=device_for_fits(self._hardware.device),
        )


class SessionWithHead(TransformerSession):
    """Here `auto` is float32, since bfloat16 changes which of two close sentences wins."""

    abilities = ("embed", "log_probabilities")

    def __init__(self, source: Loadable, progress: Progress) -> None:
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
