"""Some prompts that are run together: once as they are, and then with each shift."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from probing.arrays import Floats
from probing.sources.neural.batching import equal_length_batches
from probing.sources.transformer.interventions.hooks import ForwardPass, running
from probing.sources.transformer.interventions.questions import Prompt
from probing.sources.transformer.language_model import LanguageModel


def batched(prompts: Sequence[Prompt], tokens: int, *, padded: bool) -> Iterator[list[int]]:
    """Positions in `prompts`, in batches of about `tokens`."""
    lengths = [len(prompt.ids) for prompt in prompts]
    if not padded:
        yield from equal_length_batches(lengths, tokens)
        return
    waiting = sorted(range(len(prompts)), key=lambda at: (-lengths[at], prompts[at]))
    while waiting:
        size = max(1, tokens // lengths[waiting[0]])
        yield waiting[:size]
        del waiting[:size]


class PromptBatch:
    def __init__(self, model: LanguageModel, prompts: Sequence[Prompt], *, reuse: bool) -> None:
        """With `reuse`, a shifted pass computes only what its shift can change."""
        self._model, self._size = model, len(prompts)
        length = max(len(prompt.ids) for prompt in prompts)
        length += reuse and length == len(prompts)  # so that transposed states show in their shape
        ids = [each.ids + each.ids[-1:] * (length - len(each.ids)) for each in prompts]
        self._inputs = {"input_ids": torch.tensor(ids)}
        places = torch.arange(length)
        is_piece = places < torch.tensor([[len(prompt.ids)] for prompt in prompts])
        self._kept: dict[Any, Any] | None = {} if reuse else None
        self._changing = None
        if model.objective == "masked":
            self._inputs["attention_mask"] = is_piece.long()
        else:  # a decoder never sees the padding, which follows its pieces
            reached = is_piece & (places >= torch.tensor([prompt.cue[:1] for prompt in prompts]))
            self._changing = reached.flatten().nonzero()[:, 0].to(model.device)

        numbered = list(enumerate(prompts))
        cues = [(row, position) for row, prompt in numbered for position in prompt.cue]
        self._cues = tuple(torch.tensor(cues, device=model.device).T)
        read = [(row, *each) for row, prompt in numbered for each in prompt.readings]
        self._rows, positions, self._pieces, self._signs = torch.tensor(read or [[0] * 4]).T
        self._positions, self._columns = (self._rows * length + positions).unique(
            return_inverse=True
        )

    def unshifted(self, layers: Collection[int]) -> tuple[Tensor, dict[int, Floats]]:
        """The logits, and at each of the `layers` the mean state of each prompt's cue."""
        vectors = {}
        rows = self._cues[0]

        def note(layer: int, states: Tensor) -> Tensor:
            if layer in layers:
                own = states[self._cues].float()
                sums = own.new_zeros(self._size, own.shape[1]).index_add_(0, rows, own)
                vectors[layer] = (sums / rows.bincount()[:, None]).cpu().numpy()
            return states

        return self._run(ForwardPass(note)), vectors

    def shifted(self, layer: int, shifts: Floats) -> Tensor:
        """The logits, once each prompt's row of `shifts` is added to the pieces of its cue."""
        added = torch.from_numpy(shifts).to(self._model.device)[self._cues[0]]

        def shift(at: int, states: Tensor) -> Tensor:
            if at != layer:
                return states
            return states.index_put(self._cues, (states[self._cues] + added).to(states.dtype))

        return self._run(ForwardPass(shift, start=layer))

    def log_odds(self, logits: Tensor) -> Floats:
        """What each prompt adds to its question's."""
        logits = logits.cpu()
        chosen = logits[self._columns, self._pieces] - logits.logsumexp(1)[self._columns]
        sums = np.bincount(self._rows.numpy(), (chosen * self._signs).numpy(), self._size)
        return sums.astype(np.float32)

    def _run(self, forward_pass: ForwardPass) -> Tensor:
        forward_pass.kept, forward_pass.changing = self._kept, self._changing
        forward_pass.shape = self._inputs["input_ids"].shape
        with running(forward_pass):
            return self._model.logits(self._inputs, self._positions)
