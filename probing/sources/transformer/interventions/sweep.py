"""Interventions at every layer, for many pairs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from probing.arrays import Floats, Indices
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.inputs import Inputs
from probing.sources.transformer.config import Config
from probing.sources.transformer.encoding import check_vocabulary
from probing.sources.transformer.interventions.batch import PromptBatch, batched
from probing.sources.transformer.interventions.hooks import hooked
from probing.sources.transformer.interventions.questions import Prompt, Question
from probing.sources.transformer.interventions.trials import check_stream, takes_shortcuts
from probing.sources.transformer.language_model import LanguageModel
from probing.sources.transformer.quiet import quiet_transformers
from probing.sources.transformer.running import REMEDY, Work, run_batches
from probing_data.progress import Progress, silent

BATCH_TOKENS = {"cpu": 512, "cuda": 1024}
KEPT_STATES = 12  # about so many vectors are kept for each token and block of a decoder

Shifts: TypeAlias = Callable[[int, Indices], Sequence[Floats]]
"""Given a layer and some questions' numbers: for each direction, their shifts as rows."""


@dataclass(frozen=True)
class Sweep:
    """The log-odds of each question's good form."""

    before: Floats
    after: dict[int, Floats]  # by layer: directions × questions


class Intervener:
    """Layers are given by their numbers."""

    def __init__(self, model: LanguageModel, questions: Sequence[Question]) -> None:
        self._model, self._count = model, len(questions)
        self._prompts = [prompt for question in questions for prompt in question]
        self._owners = np.repeat(np.arange(len(questions)), list(map(len, questions)))
        asked = tuple(each.piece for prompt in self._prompts for each in prompt.readings)
        self._check_pieces([*self._prompts, Prompt(asked, ())])
        with self._translated():
            check_stream(model)
            with hooked(model):
                self.takes_shortcuts = takes_shortcuts(model, self._prompts)

    def vectors(
        self, prompts: Sequence[Prompt], layers: Sequence[int], progress: Progress = silent
    ) -> dict[int, Floats]:
        """The mean state of each prompt's cue, at each of the `layers`."""
        self._check_pieces(prompts)
        described = Config(self._model.encoder.config).layers
        vectors = {at: np.empty((len(prompts), described[at].width), np.float32) for at in layers}

        def work(rows: list[int]) -> None:
            batch = PromptBatch(self._model, [prompts[row] for row in rows], reuse=False)
            for layer, matrix in batch.unshifted(layers)[1].items():
                vectors[layer][rows] = matrix

        self._run(prompts, work, f"Running {self._model.name}", progress)
        return vectors

    def sweep(self, layers: Sequence[int], shifts: Shifts, progress: Progress = silent) -> Sweep:
        prompts, owners = self._prompts, self._owners
        before = np.empty(len(prompts), np.float32)
        directions = len(shifts(layers[0], owners[:1]))
        after = {layer: np.empty((directions, len(prompts)), np.float32) for layer in layers}

        def work(rows: list[int]) -> None:
            chosen = [prompts[row] for row in rows]
            batch = PromptBatch(self._model, chosen, reuse=self.takes_shortcuts)
            logits, _ = batch.unshifted(())
            before[rows] = batch.log_odds(logits)
            for layer in layers:
                for direction, matrix in enumerate(shifts(layer, owners[rows])):
                    after[layer][direction, rows] = batch.log_odds(batch.shifted(layer, matrix))

        self._run(prompts, work, f"Intervening in {self._model.name}", progress)
        firsts = np.searchsorted(owners, np.arange(self._count))
        return Sweep(
            np.add.reduceat(before, firsts),
            {layer: np.add.reduceat(after[layer], firsts, axis=1) for layer in layers},
        )

    def _run(
        self,
        prompts: Sequence[Prompt],
        run: Callable[[list[int]], None],
        step: str,
        progress: Progress,
    ) -> None:
        model = self._model
        work = Work(
            lambda tokens: list(batched(prompts, tokens, padded=self.takes_shortcuts)),
            run,
            lambda rows: len(rows) * len(prompts[rows[0]].ids),  # the first is the longest
            model.encoder.config.num_hidden_layers * KEPT_STATES * model.state_bytes,
        )
        tokens = BATCH_TOKENS.get(model.device.type, BATCH_TOKENS["cpu"])
        progress(step, 0)
        with hooked(model):
            run_batches(model.name, model.model, work, tokens, partial(progress, step))

    def _check_pieces(self, prompts: Sequence[Prompt]) -> None:
        model = self._model
        inputs: Inputs = {prompt.ids: [] for prompt in prompts}
        check_vocabulary(model.name, inputs, model.encoder.config.vocab_size)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        with quiet_transformers(), translate_errors(f"Could not run {self._model.name}", REMEDY):
            yield
