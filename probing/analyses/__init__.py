"""What is computed only on request."""

from collections.abc import Iterable, Sequence
from typing import get_args

from probing.analyses import control, mdl, pairs
from probing.schema import Notice, Score
from probing.spec import Analysis, check_choice
from probing_data.selection import names_in

# Each adds to the score of a layer and task, if it applies to the task.
MEASURES = {"mdl": mdl.measure, "control": control.measure, "pair-features": pairs.measure}

# The figure that an analysis fills, and why it may stay empty.
_LIMITS = {
    "random-weights": (
        "random_weights",
        "it needs a transformer or an AllenNLP model. For word vectors, see random vectors",
    ),
    "control": (
        "control_value",
        "it needs a contextual or contrastive task. In the others the test words are unseen, so "
        "a control says nothing",
    ),
    "pair-features": ("pair_value", "it needs a contrastive task, whose rows have two words"),
}


def choose_analyses(typed: str | Iterable[str] | None) -> list[str]:
    names = [name.lower() for name in names_in(typed)]
    for name in set(names) - {"all"}:
        check_choice("analysis", name, Analysis)
    return [name for name in get_args(Analysis) if name in names or "all" in names]


def not_applicable(asked: Sequence[str], scores: Sequence[Score]) -> dict[str, Notice]:
    return {
        name: Notice("analysis-skipped", f"The {name} analysis was left out: {why}.")
        for name, (figure, why) in _LIMITS.items()
        if name in asked and all(score.figures[figure] is None for score in scores)
    }
