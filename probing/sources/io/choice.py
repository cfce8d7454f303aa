"""Choosing among the models that an archive or a folder holds."""

from collections.abc import Collection

from probing_data.errors import InputError, suggestion
from probing_data.remedies import Remedy

LISTED = 20


class SeveralModelsError(InputError):
    """The user has to choose one of `members`, and give it as the option `member`."""

    def __init__(self, name: str, members: Collection[str]) -> None:
        super().__init__(name, sorted(members))
        self.name = name
        self.members = sorted(members)

    def __str__(self) -> str:
        return f"{self.name} holds several models: {_listed(self.members)}. {Remedy.CHOOSE_MEMBER}."


def choose(name: str, paths: Collection[str], member: str | None) -> str:
    """The path that `member` names, in full or by its end; with no `member`, the only one."""
    if member and member in paths:
        return member
    named = [path for path in paths if member is None or is_named(path, member)]
    if len(named) > 1:
        raise SeveralModelsError(name, named)
    if not named:
        raise InputError(
            f"{name} holds no model '{member}'.{suggestion(member or '', paths)} "
            f"It has: {_listed(paths)}."
        )
    return named[0]


def is_named(path: str, member: str) -> bool:
    """A wrapping folder may be left out or given, and NumPy's users omit `.npy`."""
    return member.endswith(f"/{path}") or f"/{path}".endswith((f"/{member}", f"/{member}.npy"))


def _listed(paths: Collection[str]) -> str:
    more = f" and {len(paths) - LISTED:,} more" if len(paths) > LISTED else ""
    return ", ".join(sorted(paths)[:LISTED]) + more
