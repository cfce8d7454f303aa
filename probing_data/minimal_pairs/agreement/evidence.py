"""What the treebank itself shows of agreement in one feature."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from probing_data.minimal_pairs.agreement.clauses import Clause
from probing_data.minimal_pairs.agreement.paradigms import is_finite
from probing_data.minimal_pairs.agreement.words import values_of

MIN_KAPPA = 0.6  # agreement beyond chance, from 0 to 1
TOLERATED = 0.1  # of like subjects, whose verbs have the other value
FREE_ORDER = 0.03  # of the nouns that are objects, before their subject


class Evidence:
    def __init__(self, clauses: Iterable[tuple[Clause, int]], feature: str) -> None:
        """`clauses` have a subject with a clear value, and come with the verb that marks one."""
        self._feature = feature
        self._table = Counter[tuple[str, str]]()  # by the subject's value and the verb's
        self._verb_values = defaultdict[Hashable, Counter[str]](Counter)
        for clause, verb in clauses:
            value = clause.subject_features[feature]
            marked = values_of(clause.sentence.words[verb][2], feature)
            of_verb = value if value in marked else min(marked)
            self._table[value, of_verb] += 1
            for kind in self._kinds(clause, verb):
                self._verb_values[kind][of_verb] += 1

    @property
    def values(self) -> list[str]:
        """Those in which some verb agrees with its subject."""
        return sorted(value for value, of_verb in self._table if value == of_verb)

    def lack(self) -> str | None:
        """Why the treebank shows no agreement, if it does not."""
        total = self._table.total()
        subjects, verbs = Counter[str](), Counter[str]()
        for (value, of_verb), count in self._table.items():
            subjects[value] += count
            verbs[of_verb] += count
        none = f"The treebank shows no agreement in {self._feature}"
        if not total:
            return f"{none}: no verb and its subject are both marked for it."
        if len(subjects) < 2 or len(verbs) < 2:
            return f"{none}: its subjects, or their verbs, all have the same one."
        agreeing = sum(self._table[value, value] for value in subjects) / total
        by_chance = sum(subjects[value] * verbs[value] for value in subjects) / total**2
        if agreeing - by_chance < MIN_KAPPA * (1 - by_chance):
            return (
                f"{none} to rely on: verbs are tagged like their subject in {agreeing:.0%} of "
                f"{total:,} clauses, and would be in {by_chance:.0%} by chance."
            )
        return None

    def allows(self, clause: Clause, verb: int, other: str) -> bool:
        """Whether subjects like this one are seen with verbs of the `other` value."""
        seen = [self._verb_values[kind] for kind in self._kinds(clause, verb)]
        return any(each[other] > TOLERATED * each.total() for each in seen)

    def _kinds(self, clause: Clause, verb: int) -> list[Hashable]:
        """The same noun, and the same construction: case or order can switch agreement off."""
        features = clause.subject_features
        value = features[self._feature]
        finite = is_finite(clause.sentence.features(verb))
        construction = features.get("case"), features.get("animacy"), finite, clause.subject < verb
        return [(value, clause.sentence.words[clause.subject][0]), (value, construction)]


def has_free_order(clauses: Sequence[Clause]) -> bool:
    """Whether a reader could take an object for the subject, and the subject for an object."""
    fronted = [
        word < clause.subject
        for clause in clauses
        for word in clause.sentence.dependents(clause.head, "obj")
        if clause.sentence.features(word)["pos"] == "Noun"
    ]
    return sum(fronted) > FREE_ORDER * len(fronted)
