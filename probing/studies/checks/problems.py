"""Collecting all that is wrong with a study's input, so that it is put right in one go."""

from collections.abc import Iterator
from contextlib import contextmanager

from probing_data.errors import InputError


class Problems(list[str]):
    @contextmanager
    def noting(self, place: str = "") -> Iterator[None]:
        """Bad input ends the block, and the checks after it go on."""
        try:
            yield
        except InputError as error:
            self.append(f"{place}: {error}" if place else str(error))

    def raise_any(self) -> None:
        distinct = list(dict.fromkeys(self))
        if len(distinct) > 1:
            lines = (f"- {problem}" for problem in distinct)
            raise InputError("\n".join([f"The study has {len(distinct)} problems:", *lines]))
        if distinct:
            raise InputError(distinct[0])
