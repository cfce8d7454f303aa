"""Cutting the inputs that are too long for a transformer."""

from collections.abc import Sequence

from probing.sources.neural.pieces import Tokenization


def segments(
    inputs: Sequence[Sequence[int]], frame: Tokenization, longest: int, folded: bool
) -> tuple[list[Sequence[int]], list[int]]:
    """What to run, and where each of the inputs' pieces is among the pieces of all that.

    `folded` segments follow one another, as AllenNLP's `max_length` has them. Without that setting
    AllenNLP fails, and here they overlap by half, so that each piece is near the middle of one.
    """
    before, after = len(frame.before), len(frame.after)
    size = max(1, longest - before - after)
    margin = 0 if folded else size // 4
    step = size - 2 * margin
    parts: list[Sequence[int]] = []
    places: list[int] = []
    total = 0
    for ids in inputs:
        if len(ids) <= before + size + after:
            parts.append(ids)
            places += range(total, total + len(ids))
            total += len(ids)
            continue
        inner = ids[before : len(ids) - after]
        places += range(total, total + before)
        for first in range(0, len(inner), step):
            start = max(0, first - margin)
            parts.append([*ids[:before], *inner[start : start + size], *ids[len(ids) - after :]])
            kept = total + before + first - start
            places += range(kept, kept + min(step, len(inner) - first))
            total += len(parts[-1])
        places += range(total - after, total)
    return parts, places
