"""Which subjects leave their verb no choice."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from probing_data.building.analysis import Entry
from probing_data.minimal_pairs.agreement.clauses import Clause
from probing_data.minimal_pairs.agreement.collectives import COLLECTIVES
from probing_data.minimal_pairs.agreement.words import NOUNS, values_of
from probing_data.spelling import caseless

AMBIGUOUS = 0.1  # of a form's tokens with another value; fewer are slips of annotation
_DEFINITE_PRONOUNS = {"Prs", "Dem"}


def unclear_subject(clause: Clause, feature: str) -> str | None:
    """Why the subject's own value may not decide the verb's form, by the sentence alone."""
    sentence, subject = clause.sentence, clause.subject
    features = clause.subject_features
    is_pronoun = features["pos"] == "Pronoun"
    if any("Typo" in sentence.features(word) for word in range(len(sentence.words))):
        return "the sentence has a typo"
    if sentence.dependents(subject, "conj", "cc"):
        return "the subject is coordinated"
    if len(sentence.dependents(clause.head, "nsubj", "csubj")) > 1 or any(
        not sentence.subtype(word) for word in sentence.dependents(clause.head, "expl")
    ):
        return "the clause has an expletive or a second subject"
    if sentence.dependents(subject, "case"):
        return "the subject has an adposition"
    if is_pronoun and features.get("PronType", "person" in features and "Prs") not in (
        _DEFINITE_PRONOUNS
    ):
        return "the subject is a relative, interrogative or indefinite pronoun"
    if not is_pronoun and features["pos"] not in NOUNS:
        return "the subject is no noun or pronoun"
    if feature not in features or "Polite" in features:
        return f"the subject does not show its {feature}"
    if subject not in sentence.written[1]:
        return "the subject is part of a contraction"
    if feature == "person":
        # In Spanish, Greek and others, 'the students are' may have a verb in the first person.
        return None if is_pronoun else "the subject is no pronoun"
    if _is_quantified(clause):
        return "the subject is a collective noun or a quantity"
    if feature == "number" and features["pos"] == "Proper noun":
        return "the subject is a name, which may stand for a group"
    return None


def _is_quantified(clause: Clause) -> bool:
    sentence, subject = clause.sentence, clause.subject
    number = clause.subject_features.get("number")
    determiners = sentence.dependents(subject, "det")
    is_partitive = any(  # such as 'a row of houses'
        sentence.features(word).get("definiteness") == "Indefinite" for word in determiners
    ) and any(
        sentence.features(word).get("number", number) != number
        for word in sentence.dependents(subject, "nmod")
    )
    return (
        is_partitive
        or number in {"Coll", "Ptan", "Count"}
        or (number == "Singular" and sentence.words[subject][0] in COLLECTIVES)
        or bool(sentence.dependents(subject, "nummod"))
        or any(sentence.subtype(word).startswith("num") for word in determiners)
    )


class NominalForms:
    """The values that each noun and pronoun has been seen with."""

    def __init__(self, counts: Mapping[Entry, int], feature: str) -> None:
        self._feature = feature
        self._seen = defaultdict[tuple[str, str | None], Counter[str]](Counter)
        for (_, form, analyses), count in counts.items():
            if analyses[0].pos in {*NOUNS, "Pronoun"}:
                values = dict.fromkeys(values_of(analyses, feature), count)
                for case in {each.label("case") for each in analyses}:
                    self._seen[caseless(form), case].update(values)

    def is_ambiguous(self, clause: Clause) -> bool:
        """As German `sie` and English `sheep` are in number."""
        lemma, form, _ = clause.sentence.words[clause.subject]
        features = clause.subject_features
        value = features[self._feature]
        if value == "Plural" and features["pos"] == "Noun" and caseless(lemma) == caseless(form):
            return True
        seen = self._seen[caseless(form), features.get("case")]
        return seen.total() - seen[value] > AMBIGUOUS * seen.total()
