"""The log-probabilities of a batch's pieces, and trees of a decoder's inputs where those agree."""

from contextlib import suppress
from typing import TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray

from probing.sources.neural.inputs import Batch, Inputs, TargetSpan, batches_of
from probing.sources.transformer.language_model import LanguageModel
from probing.sources.transformer.network import inputs_of
from probing.sources.transformer.prefixes import NODES, tree_batches
from probing.sources.transformer.products import quick_products
from probing.sources.transformer.shortcuts import Shortcuts

ROWS_IN_CACHE = 8
ROUNDING = {torch.float32: 1e-3, torch.bfloat16: 0.1}  # between two ways to a log-probability

Answers: TypeAlias = NDArray[np.int64]  # for each row, the piece whose probability is wanted


def run_batch(
    model: LanguageModel, batch: Batch, answers: Answers, shortcuts: Shortcuts
) -> NDArray[np.float32]:
    """The log-probability of each of the batch's rows."""
    return shortcuts.run(batch, lambda: [_log_probabilities(model, batch, answers)])[0]


def _log_probabilities(model: LanguageModel, batch: Batch, answers: Answers) -> NDArray[np.float32]:
    positions, of_row = map(torch.from_numpy, (batch.pool.positions, batch.pool.columns))
    logits = model.plain_logits(inputs_of(batch, model.dtype), positions)
    chosen = logits[of_row, torch.from_numpy(answers[batch.rows])]
    # A few rows at a time stay in a CPU's cache.
    rows = torch.split(logits, ROWS_IN_CACHE if logits.is_cpu else len(logits))
    totals = torch.cat([each.logsumexp(1) for each in rows])
    return (chosen - totals[of_row]).cpu().numpy()


def decoder_batches(
    model: LanguageModel, inputs: Inputs, answers: Answers, tokens: int
) -> list[Batch]:
    short = {ids: spans for ids, spans in inputs.items() if len(ids) <= NODES}
    if len(short) < 2 or not _takes_trees(model, short, answers):
        return batches_of(inputs, tokens)
    long = {ids: spans for ids, spans in inputs.items() if ids not in short}
    return tree_batches(short, tokens) + batches_of(long, tokens)


def _takes_trees(model: LanguageModel, inputs: Inputs, answers: Answers) -> bool:
    """Not every decoder obeys a mask and positions: recurrence, windows and ALiBi do not.

    The trial has the longest input, and a tree that is as full as any.
    """
    if not model.takes("position_ids"):
        return False
    longest = max(inputs, key=len)
    # Made-up inputs fork at the root, as real ones might not.
    length = max(1, min(len(longest) - 1, NODES // 4))
    forks = [(longest[0], *[piece] * length) for piece in range((NODES - 1) // length)]
    trial: Inputs = {}
    for ids in (longest, *forks):
        trial[ids] = [TargetSpan(len(trial) * NODES + place, [place]) for place in range(len(ids))]
    asked = np.resize(answers, (len(trial) + 1) * NODES)

    def values(batches: list[Batch]) -> NDArray[np.float32]:
        order = np.concatenate([batch.rows for batch in batches]).argsort()
        with quick_products(model.device):
            parts = [_log_probabilities(model, batch, asked) for batch in batches]
        return np.concatenate(parts)[order]

    with suppress(RuntimeError, ValueError, IndexError, TypeError, AssertionError):
        shared, plain = values(tree_batches(trial, NODES)), values(batches_of(trial, NODES))
        return bool(np.abs(shared - plain).max() <= ROUNDING[model.dtype])
    return False
