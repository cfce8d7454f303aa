"""The analyses that are run only on request."""

from collections.abc import Sequence

from probing.analyses import control, mdl, pairs
from probing.schema import Notice, Score

# Each takes the `scores` of some layers on a task, those `layers`, the `task`, and the `trainer`
# that fits its probes. It returns the scores with its figures added, if it applies to the task.
MEASURES = {"mdl": mdl.measure, "control": control.measure, "pair-features": pairs.measure}

# The figure that an analysis fills, and why it may stay empty.
_LIMITS = {
    "random-weights": (
        "random_weights",
        "it needs a transformer or an AllenNLP model. For word vectors, see random vectors",
    ),
    "mdl": ("mdl", "it needs a task on classes"),
    "control": (
        "control_value",
        "it needs a contextual or contrastive task. In the others the test words are unseen, so "
        "a control says nothing",
    ),
    "pair-features": ("pair_value", "it needs a contrastive task, whose rows have two words"),
}


def not_applicable(asked: Sequence[str], scores: Sequence[Score]) -> dict[str, Notice]:
    """Return a notice for each analysis in `asked` that left no figure in any of `scores`."""
    return {
        name: Notice("analysis-skipped", f"The {name} analysis was left out: {why}.")
        for name, (figure, why) in _LIMITS.items()
        if name in asked and all(getattr(score, figure) is None for score in scores)
    }
