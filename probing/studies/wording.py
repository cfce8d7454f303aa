"""Numbers and lists as a study's sentences give them."""

from collections.abc import Sequence

from probing.results.wording import counted, listed

MOST_NAMED = 5
SHARE = "the share of the strongest common baseline's errors that a model removes"


def points(share: float) -> str:
    return f"{round(share * 100)}".replace("-", "−")


def study_title(models: int, languages: int) -> str:
    return f"{counted(models, 'model')} in {counted(languages, 'language')}"


def some_of(names: Sequence[str]) -> str:
    """A list that counts what it does not name."""
    if len(names) <= MOST_NAMED + 1:
        return listed(names)
    return listed([*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} more"])
