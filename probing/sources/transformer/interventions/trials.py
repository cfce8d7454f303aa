"""Whether a model can be shifted at all, and whether the quick way gives the plain way's result."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import torch

from probing.sources.transformer.blocks import is_state, watching
from probing.sources.transformer.interventions.batch import PromptBatch
from probing.sources.transformer.interventions.hooks import stack_of
from probing.sources.transformer.interventions.questions import Prompt
from probing.sources.transformer.language_model import LanguageModel
from probing_data.errors import InputError

ROUNDING = {torch.float32: 3e-5, torch.bfloat16: 2e-2}  # as a share of the largest logit


def check_stream(model: LanguageModel) -> None:
    """Each block must hand one state a piece to the next, or a shift would reach only a part."""
    ids = torch.tensor(model.tokenization.samples())
    with watching(stack_of(model)) as passages:
        model.logits({"input_ids": ids}, torch.tensor([0]))
    entered = [state for state, _ in passages]
    handed_on = [
        is_state(left, state) for (_, left), state in zip(passages, entered[1:], strict=False)
    ]
    if not (
        len(entered) == model.encoder.config.num_hidden_layers
        and all(torch.is_tensor(state) and state.ndim == 3 for state in entered)
        and all(len(state) == len(ids) and state.shape[1] >= ids.shape[1] for state in entered)
        and (any(handed_on) or not handed_on)  # DeBERTa has a convolution after its first block
    ):
        raise InputError(
            f"Cannot intervene in {model.name}: its layers are not a stack of blocks that hand "
            "one vector for each piece to the next. Minimal pairs and probes still work with it."
        )


def takes_shortcuts(model: LanguageModel, prompts: Sequence[Prompt]) -> bool:
    """Tried on the shortest and the longest prompt. Not every model obeys padding, for one."""
    by_length = sorted(prompts, key=lambda prompt: (len(prompt.ids), prompt))
    sample = [by_length[0], by_length[-1]]
    depth = model.encoder.config.num_hidden_layers
    layers = depth // 3, depth - 1
    rng = np.random.default_rng(0)
    with suppress(RuntimeError, ValueError, LookupError, TypeError, AssertionError):
        quick = PromptBatch(model, sample, reuse=True)
        _, vectors = quick.unshifted(layers)
        for layer in layers:
            shifts = rng.permuted(vectors[layer], axis=1)
            alone = [
                PromptBatch(model, [prompt], reuse=False).shifted(layer, shift[None])
                for prompt, shift in zip(sample, shifts, strict=True)
            ]
            plain = torch.cat(alone)
            apart = (quick.shifted(layer, shifts) - plain).abs().max()
            if not apart <= ROUNDING[model.dtype] * plain.abs().max():
                return False
        return True
    return False
