"""A transformer with its head: how it is given a sentence, and its logits where they are needed."""

import threading
from dataclasses import replace
from inspect import signature
from typing import Any

import torch
from torch import Tensor

from probing.schema import Notice, Objective
from probing.sources.base import without_head
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.inputs import MAX_LENGTH
from probing.sources.neural.languages import language_inputs, with_language_token
from probing.sources.neural.pieces import Ids
from probing.sources.transformer.encoding import max_length_of, start_token
from probing.sources.transformer.families import encoder_of
from probing.sources.transformer.network import completed
from probing.sources.transformer.products import quick_products
from probing.sources.transformer.quiet import quiet_transformers
from probing.sources.transformer.running import REMEDY
from probing.sources.transformer.shortcuts import Shortcuts
from probing.sources.transformer.tokenizer import language_tokens, study

_pass = threading.local()  # the positions that this thread's forward pass still has to pick


class LanguageModel:
    """An input is `tokenization.before`, a text's pieces and `tokenization.after`.

    Several threads may run it at once.
    """

    def __init__(
        self, name: str, model: Any, tokenizer: Any, objective: Objective, language: str | None
    ) -> None:
        self.name, self.model, self.tokenizer, self.objective = name, model, tokenizer, objective
        self.encoder = encoder_of(model)
        weight = next(model.parameters())
        self.device: torch.device = weight.device
        self.dtype: torch.dtype = weight.dtype
        self.state_bytes: int = self.encoder.config.hidden_size * self.dtype.itemsize
        self.mask: int = tokenizer.mask_token_id
        if objective == "masked" and self.mask is None:
            raise without_head(name, "its tokenizer has no mask token")
        with quiet_transformers(), translate_errors(f"Could not run {name}", REMEDY):
            self.tokenization, of_token = with_language_token(
                name, study(tokenizer), language_tokens(tokenizer), language
            )
            self._language, of_input = language_inputs(name, self.encoder.config, language)
            self.notices = (*of_token, *of_input)
            self.max_length = min(max_length_of(tokenizer, self.encoder), MAX_LENGTH)
            if isinstance(output := model.get_output_embeddings(), torch.nn.Module):
                output.register_forward_pre_hook(_pick_positions)
            if objective == "decoder":
                self._frame_for_decoder()
                self._check_causal()

    def takes(self, argument: str) -> bool:
        return argument in signature(self.model.forward).parameters

    def logits(self, inputs: dict[str, Tensor], positions: Tensor) -> Tensor:
        """Positions × vocabulary, in float32. The head is applied only at these `positions`.

        They are counted through one row of the `input_ids` after another.
        """
        with quick_products(self.device):
            return self.plain_logits(inputs, positions)

    def plain_logits(self, inputs: dict[str, Tensor], positions: Tensor) -> Tensor:
        """As `logits`, for a caller that chooses the kernels."""
        inputs = completed(inputs, self.tokenization, self._language)
        placed = {name: tensor.to(self.device) for name, tensor in inputs.items()}
        flags = {"use_cache": False} if self.takes("use_cache") else {}
        _pass.positions, _pass.shape = positions.to(self.device), inputs["input_ids"].shape
        try:
            with torch.inference_mode():
                logits: Tensor = self.model(**placed, **flags, return_dict=True).logits
            # Some heads use their output layer's weights without calling it.
            picked = logits[0] if _pass.positions is None else logits.flatten(0, 1)[_pass.positions]
            return picked.float()
        finally:
            _pass.positions = None

    def shortcuts(self) -> Shortcuts:
        """They keep copies of the weights, so the caller drops them when its batches are done."""
        shortcuts = Shortcuts(self.model)
        ids = torch.tensor(self.tokenization.samples())
        if shortcuts.apply:
            with shortcuts.learning():
                self.plain_logits({"input_ids": ids}, torch.tensor([0]))
        return shortcuts

    def _frame_for_decoder(self) -> None:
        """Its first piece is predicted from a start token, and nothing follows its last."""
        before, (types, piece, _) = self.tokenization.before, self.tokenization.types
        if not before:
            before = self._start()
            types = (piece,) * len(before)
        self.tokenization = replace(
            self.tokenization, before=before, after=(), types=(types, piece, ())
        )

    def _start(self) -> Ids:
        splitter = self.tokenization.splitter
        start = start_token(self.tokenizer, self.encoder.config)
        if start == (self.tokenizer.bos_token_id,):
            return start
        what = f"its token {splitter.spell(start[0])}" if start else "a line break"
        if not (start := start or tuple(splitter.encode(["\n"])[0])):
            reason = "its tokenizer has no token that a sentence could follow"
            raise without_head(self.name, reason, "Or save the tokenizer with a bos_token.")
        text = f"The tokenizer of {self.name} has no start token, so each sentence follows {what}."
        self.notices += (Notice("start-token", text),)
        return start

    def _check_causal(self) -> None:
        """XLNet has a decoder's class, and sees the piece that it is to predict."""
        ids = torch.tensor(self.tokenization.samples())
        logits = self.logits({"input_ids": ids}, torch.arange(ids.numel())).nan_to_num()
        if not self.tokenization.is_causal(logits.reshape(*ids.shape, -1).cpu().numpy()):
            raise without_head(self.name, "it has a decoder's head, but sees the words that follow")


def _pick_positions(layer: Any, arguments: tuple[Tensor, ...]) -> tuple[Tensor] | None:
    positions = getattr(_pass, "positions", None)
    if positions is None or arguments[0].shape[:-1] != _pass.shape:
        return None
    _pass.positions = None
    return (arguments[0].flatten(0, 1)[positions][None],)
