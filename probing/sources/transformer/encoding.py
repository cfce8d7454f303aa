"""From targets to vectors, for an encoder that is loaded."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from math import nan
from typing import Any

from probing.sources.base import Layer
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.inputs import MAX_LENGTH, Batch, Inputs, batches_of, plan_inputs
from probing.sources.neural.languages import language_inputs, with_language_token
from probing.sources.neural.pieces import Ids
from probing.sources.neural.store import LayerStore
from probing.sources.transformer.chat import ChatPrompter
from probing.sources.transformer.network import Network
from probing.sources.transformer.prefixes import for_trees, tree_batches
from probing.sources.transformer.quiet import quiet_transformers
from probing.sources.transformer.running import REMEDY, Work, run_batches
from probing.sources.transformer.tokenizer import language_tokens, study
from probing.sources.transformer.trials import (
    ExactStates,
    at_every_position,
    lowest_cosine,
    sample_of,
    states_of,
)
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import Target, WholeSentence

# Larger batches on a CPU leave its cache, and malloc gives their memory back after each one.
BATCH_TOKENS = {"cpu": 1024, "cuda": 8192}


class Encoding:
    """The `targets`, made ready to be run for the `layers`, which are given by their number."""

    def __init__(
        self,
        name: str,
        encoder: Any,
        tokenizer: Any,
        targets: Sequence[Target],
        layers: dict[int, Layer],
        options: Options,
        chat_template: str | None = None,
    ) -> None:
        self._name, self._layers, self._rows = name, layers, len(targets)
        self._encoder = encoder
        with self._running(), ExitStack() as on_error:
            tokenization, of_token = with_language_token(
                name, study(tokenizer), language_tokens(tokenizer), options.language
            )
            language, of_input = language_inputs(name, encoder.config, options.language)
            self._network = Network(encoder, tokenization, layers, language)
            on_error.callback(self.close)
            self._causal = causal = tokenization.is_causal(self._network.sample_output)
            if causal and not tokenization.before:
                tokenization = replace(tokenization, before=start_token(tokenizer, encoder.config))
            length = max_length_of(tokenizer, encoder)
            prompter = (
                ChatPrompter(name, chat_template, tokenizer, tokenization)
                if chat_template
                else None
            )
            plan = plan_inputs(
                targets, tokenization, options, length, causal=causal, prompter=prompter
            )
            check_vocabulary(name, plan.inputs, encoder.config.vocab_size)
            on_error.pop_all()
        names = [layer.name for layer in layers.values()]
        self.reading = plan.reading(options.pooling, causal=causal)
        has_sentences = any(isinstance(target, WholeSentence) for target in targets)
        reads_start = has_sentences and options.pooling == "first" and not causal
        self._unread = (
            0 if reads_start else len(tokenization.before),
            0 if causal else len(tokenization.after),
        )
        self._inputs, self._parts, self.found = plan.inputs, plan.parts, plan.found
        self.notices = (*of_token, *of_input, *self.reading.notices(targets, plan.found, names))
        self._tokens = BATCH_TOKENS.get(self._network.device.type, BATCH_TOKENS["cpu"])
        self._exact = ExactStates(self._network, self._tokens)

    def close(self) -> None:
        """Leave the encoder as it was, for the next targets."""
        self._network.remove_hooks()

    def cosine_with_float32(self) -> float:
        """The lowest for any piece of a sample, in any layer. NaN if it cannot be told."""
        if not self._inputs:
            return 1
        # Not the special tokens that are in no vector: XLM-R's last one drifts though no word does.
        trial = at_every_position(sample_of(self._inputs), self._unread)
        batches = batches_of(trial, self._tokens)
        with self._running(), suppress(RuntimeError):  # some models mix the two types of number
            exact = self._exact.of(trial)
            return lowest_cosine(states_of(self._network, batches), exact)
        return nan

    def run(self, progress: Progress) -> LayerStore:
        network, inputs = self._network, self._inputs
        with self._running():
            in_trees = for_trees(network, inputs, self._tokens, self._exact) if self._causal else {}
        alone = {ids: spans for ids, spans in inputs.items() if ids not in in_trees}
        widths = {layer.name: layer.width for layer in self._layers.values()}
        store = LayerStore(self._name, widths, self._rows, self._parts)

        def run(batch: Batch) -> None:
            for layer, matrix in network.vectors(batch).items():
                store.write(layer, batch.rows, matrix)

        work = Work(
            batches=lambda tokens: tree_batches(in_trees, tokens) + batches_of(alone, tokens),
            run=run,
            size=lambda batch: batch.ids.size,
            bytes_per_token=network.bytes_per_piece,
        )
        on_done = partial(progress, f"Running {self._name}")
        run_batches(self._name, self._encoder, work, self._tokens, on_done)
        store.join_parts()
        return store

    @contextmanager
    def _running(self) -> Iterator[None]:
        with quiet_transformers(), translate_errors(f"Could not run {self._name}", REMEDY):
            yield


def start_token(tokenizer: Any, settings: Any) -> Ids:
    """A decoder's first position behaves unlike all others, so no word may stand there."""
    tokens = tokenizer.bos_token_id, getattr(settings, "bos_token_id", None), tokenizer.eos_token_id
    return tuple(t for t in tokens if isinstance(t, int) and t < settings.vocab_size)[:1]


def max_length_of(tokenizer: Any, encoder: Any) -> int:
    limits = [tokenizer.model_max_length, getattr(encoder.config, "max_position_embeddings", None)]
    for name, part in encoder.named_modules():
        # RoBERTa and its kin count positions from behind their padding token.
        if name.endswith("position_embeddings") and getattr(part, "padding_idx", None) is not None:
            limits.append(len(part.weight) - part.padding_idx - 1)
    return min((int(limit) for limit in limits if limit and limit > 0), default=MAX_LENGTH)


def check_vocabulary(name: str, inputs: Inputs, size: int) -> None:
    if (highest := max(map(max, inputs), default=0)) >= size:
        raise InputError(
            f"The tokenizer does not belong to {name}: it gives the piece number {highest:,}, and "
            f"the model has {size:,} pieces. Give the tokenizer that it was trained with."
        )
