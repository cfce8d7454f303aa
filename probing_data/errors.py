"""The one error that every interface shows to the user as it is."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user can put right. The message gives the place, cause and remedy.

    `option` names the option at fault, so that a form can show the message at its field.
    """

    option: str | None = None
    is_curable = True  # another choice may do with the same files

    def __init__(self, *message: object, option: str | None = None) -> None:
        super().__init__(*message)
        self.option = option


def not_found(path: object, more: str = "Check the path.") -> str:
    return f"There is no file or folder {path}. {more}"


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, with a leading space; empty if none is near."""
    by_lower = {choice.lower(): choice for choice in choices}
    near = get_close_matches(typed.lower(), by_lower, n=1, cutoff=0.7)
    return f" Did you mean '{by_lower[near[0]]}'?" if near else ""
