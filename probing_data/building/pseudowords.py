"""Invented words that follow a language's spelling."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from probing_data.building.lexicon import Lexicon, Part
from probing_data.chance import Chance
from probing_data.rows import Cells
from probing_data.spelling import caseless

MIN_LENGTH = 4
MODEL_WORDS = 10_000
ATTEMPTS = 12
ENDING = 2  # letters that inflection may change


def pseudoword_rows(lexicon: Lexicon, chance: Chance) -> list[list[Cells]]:
    """Real words, each with an invented twin, so that length and ending give nothing away."""
    inventor = _Inventor(lexicon, chance)
    return [list(islice(inventor.rows(part), part.size)) for part in lexicon.parts]


class _Inventor:
    """Replaces two letters inside a word, such that any three in a row occur in a real word."""

    def __init__(self, lexicon: Lexicon, chance: Chance) -> None:
        self.random = chance.random
        self.real = lexicon.spellings
        self.invented: set[str] = set()
        self.trigrams: set[str] = set()
        self.bridges: dict[str, list[str]] = {}  # by the letters on either side
        for form in lexicon.parts[0].forms[:MODEL_WORDS]:
            padded = f" {form} "
            self.trigrams.update([padded[at : at + 3] for at in range(len(form))])
            for at in range(len(form) - 3):
                self.bridges.setdefault(form[at] + form[at + 3], []).append(form[at + 1 : at + 3])

    def rows(self, part: Part) -> Iterator[Cells]:
        for form in part.forms[: 4 * part.size]:
            if len(form) >= MIN_LENGTH and (twin := self._twin(form)):
                yield form, "Real"
                yield twin, "Invented"

    def _twin(self, form: str) -> str | None:
        # Drawn ahead, so that turning one twin down changes no other word's twin.
        draws = [(self.random(), self.random()) for _ in range(ATTEMPTS)]
        for place, bridge in draws:
            at = 1 + int(place * max(1, len(form) - 3 - ENDING))
            if not (bridges := self.bridges.get(form[at - 1] + form[at + 2])):
                continue
            twin = form[:at] + bridges[int(bridge * len(bridges))] + form[at + 2 :]
            padded = f" {twin} "
            if (
                padded[at - 1 : at + 2] in self.trigrams
                and padded[at + 2 : at + 5] in self.trigrams
                and not self._begins_real_word(twin[: max(at + 2, len(twin) - ENDING)])
                and caseless(twin) not in self.invented
            ):
                self.invented.add(caseless(twin))
                return twin
        return None

    def _begins_real_word(self, stem: str) -> bool:
        """If so, the twin may be a real form that the lexicon lacks."""
        stem = caseless(stem)
        position = bisect_left(self.real, stem)
        return position < len(self.real) and self.real[position].startswith(stem)
