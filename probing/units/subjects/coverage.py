"""Telling the reader when a model is shown text that it cannot read."""

from probing.schema import Notice
from probing_data.errors import InputError

LOW_COVERAGE = 0.5


def coverage_notices(name: str, known: int, words: int) -> tuple[Notice, ...]:
    if not known:
        raise InputError(
            f"The model knows none of the words of {name}. Give text in the model's language."
        )
    if known >= LOW_COVERAGE * words:
        return ()
    text = (
        f"The model knows only {known / words:.1%} of the words of {name}, so this says little "
        "about it. Is the text in the model's language?"
    )
    return (Notice("low-coverage", text),)
