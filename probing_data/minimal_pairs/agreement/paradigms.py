"""The forms of each verb, and the subjects that each form can serve."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import permutations
from typing import TypeAlias

from probing_data.building.analysis import Entry
from probing_data.minimal_pairs.agreement.words import (
    FEATURES,
    NON_STANDARD,
    VERBS,
    Features,
    agreement_of,
    conflict,
)
from probing_data.spelling import caseless

Cell: TypeAlias = frozenset[tuple[str, str]]
"""A place in a paradigm, such as the third person singular of the present indicative."""

NOISE = 0.05  # a reading that fewer of a form's tokens have is a slip of the writer or annotator
WELL_ATTESTED = 3  # tokens
_OF_THE_SUBJECT = {*FEATURES, "animacy"}


class Paradigms:
    """From the counted words of a treebank, or the entries of a dictionary."""

    def __init__(self, counts: Mapping[Entry, int]) -> None:
        self._forms = defaultdict[str, defaultdict[Cell, Counter[str]]](
            lambda: defaultdict(Counter)
        )
        self._readings = defaultdict[str, Counter[tuple[str, Cell]]](Counter)
        for (lemma, form, analyses), count in counts.items():
            for pos, cell, _ in analyses:
                if pos in VERBS and NON_STANDARD.isdisjoint(dict(cell)):
                    if pos == "Participle":
                        cell |= {("finiteness", "Non-finite")}
                    self._readings[caseless(form)][lemma, cell] += count
                    if form == form.lower():
                        self._forms[lemma][cell][form] += count
        self._alike = self._syncretic_cells()

    def other_forms(self, lemma: str, form: str, verb: Features, subject: Features) -> list[str]:
        """What this verb would be with such a subject and no other change; the best first."""
        own = {
            _frame(cell)
            for its_lemma, cell in self._readings.get(caseless(form), ())
            if its_lemma == lemma and not conflict(dict(cell), verb)
        }
        # A treebank has the verb's very features. A dictionary only has some that fit them.
        exact = _frame(frozenset(verb.items()))
        frames = {exact} if exact in own else own
        found = Counter[str]()
        for cell, forms in self._forms.get(lemma, {}).items():
            marked = agreement_of(dict(cell)).items()
            if marked and marked <= subject.items() and _frame(cell) in frames:
                found += forms

        def rank(other: str) -> tuple[bool, float, int, str]:
            # `mußten` goes with `mußte`, even where `musste` is commoner.
            is_rare = found[other] < NOISE * found.total()
            return is_rare, -SequenceMatcher(a=form, b=other).ratio(), -found[other], other

        return sorted(found, key=rank)

    def cells_of(self, form: str, finite: bool) -> Iterator[Features]:
        """Every finite, or every other, reading that is attested or follows from other verbs."""
        readings = {
            (lemma, cell): count
            for (lemma, cell), count in self._readings.get(caseless(form), {}).items()
            if is_finite(dict(cell)) == finite
        }
        total = sum(readings.values())
        for (lemma, cell), count in readings.items():
            is_rare_mood = count > 1 and dict(cell).get("mood", "Indicative") != "Indicative"
            if count >= NOISE * total or is_rare_mood:
                yield dict(cell)
                known: Mapping[Cell, Counter[str]] = self._forms.get(lemma, {})
                for other in self._alike.get(cell, ()):
                    if other not in known or known[other].total() < WELL_ATTESTED:
                        yield dict(other)

    def _syncretic_cells(self) -> dict[Cell, list[Cell]]:
        """The cells that most verbs spell alike, as Lithuanian does both third persons."""
        # Many verbs inflect the same way, so each pattern of shared forms is looked at once.
        patterns = Counter[frozenset[frozenset[Cell]]]()
        for cells in self._forms.values():
            sharing = defaultdict(set)
            for cell, forms in cells.items():
                sharing[forms.most_common(1)[0][0]].add(cell)
            patterns[frozenset(map(frozenset, sharing.values()))] += 1
        same = Counter[tuple[Cell, ...]]()
        having = defaultdict[Cell, set[int]](set)
        verbs = list(patterns.values())
        for number, (pattern, count) in enumerate(patterns.items()):
            for group in pattern:
                same.update(dict.fromkeys(permutations(group, 2), count))
                for cell in group:
                    having[cell].add(number)
        alike = defaultdict(list)
        for (one, other), count in same.items():
            if count > 1 and 2 * count > sum(verbs[at] for at in having[one] & having[other]):
                alike[one].append(other)
        return alike


def is_finite(verb: Features) -> bool:
    return verb.get("finiteness", "Finite") == "Finite"


def _frame(cell: Cell) -> Cell:
    """What stays when the subject changes: tense, mood and the like."""
    return frozenset(each for each in cell if each[0] not in {*_OF_THE_SUBJECT, "pos"})
