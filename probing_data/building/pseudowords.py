"""Invented words that follow a language's spelling."""

import re
from bisect import bisect_left
from collections import defaultdict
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
        self.chance = chance
        self.real = lexicon.spellings
        self.invented: set[str] = set()
        forms = lexicon.parts[0].forms[:MODEL_WORDS].tolist()
        self.trigrams = set(re.findall("(?=(...))", "".join(f" {form} \n" for form in forms)))
        self.bridges = defaultdict[str, list[str]](list)  # runs of four letters, by their ends
        for run in re.findall("(?=(....))", "\n".join(forms)):
            self.bridges[run[::3]].append(run)

    def rows(self, part: Part) -> Iterator[Cells]:
        for form in part.forms[: 4 * part.size]:
            if len(form) >= MIN_LENGTH and (twin := self._twin(form)):
                yield form, "Real"
                yield twin, "Invented"

    def _twin(self, form: str) -> str | None:
        # Drawn ahead, so that turning one twin down changes no other word's twin.
        draws = iter(self.chance.draws(2 * ATTEMPTS))
        for place, bridge in zip(draws, draws, strict=True):
            at = 1 + int(place * max(1, len(form) - 3 - ENDING))
            if not (bridges := self.bridges.get(form[at - 1] + form[at + 2])):
                continue
            twin = form[: at - 1] + bridges[int(bridge * len(bridges))] + form[at + 3 :]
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
