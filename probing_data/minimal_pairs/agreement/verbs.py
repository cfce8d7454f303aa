"""The forms of a clause's verb that would really be wrong there."""

import unicodedata
from collections.abc import Iterator

from probing_data.minimal_pairs.agreement.clauses import Clause
from probing_data.minimal_pairs.agreement.evidence import Evidence
from probing_data.minimal_pairs.agreement.treebank import Treebank, Verb
from probing_data.minimal_pairs.agreement.words import (
    NON_STANDARD,
    NOUNS,
    Feature,
    agreement_of,
    conflict,
)
from probing_data.spelling import caseless

_JOINING = set("'’-‐")


class NoPairError(Exception):
    """Why a subject gives no pair."""


def is_mistagged(treebank: Treebank, clause: Clause, at: int) -> bool:
    """`ich war` with a verb tagged as third person: only the tag disagrees, not the form."""
    lemma, form, _ = clause.sentence.words[at]
    verb = Verb(lemma, form, clause.sentence.features(at), clause)
    subject = agreement_of(clause.subject_features)
    return conflict(subject, verb.features) and treebank.can_serve(form, verb, subject)


def wrong_forms(
    treebank: Treebank, evidence: Evidence, clause: Clause, at: int, feature: Feature
) -> dict[str, str]:
    """Each with the value that it would be right for."""
    verb = _verb(clause, at)
    subject = agreement_of(verb.features)
    wrong: dict[str, str] = {}
    reason = "no other form of the verb is known"
    for other in (value for value in evidence.values if value != subject[feature]):
        changed = {**subject, feature: other}
        forms = list(filter(_is_word, treebank.other_forms(verb, changed)))
        if evidence.allows(clause, at, other) or _may_be_a_woman(clause, other):
            reason = "such subjects also take the other form"
        elif other in _rival_values(treebank, clause, feature):
            reason = "the other form could agree with the object or predicate"
        elif forms and (
            caseless(verb.form) in map(caseless, forms)
            or treebank.can_serve(forms[0], verb, subject)
            or treebank.can_serve(verb.form, verb, changed)
        ):
            reason = "a form of the verb serves both values"
        elif forms:
            wrong.setdefault(forms[0], other)
    if not wrong:
        raise NoPairError(reason)
    return wrong


def _verb(clause: Clause, at: int) -> Verb:
    """In the reading that fits its subject, and with what only the subject shows."""
    sentence = clause.sentence
    lemma, form, analyses = sentence.words[at]
    subject = agreement_of(clause.subject_features)
    fitting = [each for each in analyses if not conflict(subject, dict(each.features))]
    if not fitting:
        raise NoPairError("the verb does not agree with the subject")
    features = {**dict(fitting[0].features), **subject}
    if features.get("mood") == "Imperative" or not NON_STANDARD.isdisjoint(features):
        raise NoPairError("the verb is an imperative, or not standard")
    text, spans = sentence.written
    start, end = spans.get(at, (0, 0))
    beside = {*text[max(start - 1, 0) : start], *text[end : end + 1]}
    if at in sentence.bound or not _is_word(form) or beside & _JOINING:
        raise NoPairError("the verb is contracted, or has a clitic")
    return Verb(lemma, form, features, clause)


def _is_word(form: str) -> bool:
    return bool(form) and all(unicodedata.category(each)[0] in "LM" for each in form)


def _may_be_a_woman(clause: Clause, other: str) -> bool:
    """Russian `врач сказала`: a masculine noun for a person can take a feminine verb."""
    features = clause.subject_features
    is_person = features["pos"] == "Noun" and features.get("animacy") in {"Animate", "Human"}
    return is_person and other == "Feminine"


def _rival_values(treebank: Treebank, clause: Clause, feature: Feature) -> Iterator[str | None]:
    """Of the words that a reader could take for the subject: `Die Frau sehen die Kinder`."""
    sentence = clause.sentence
    rivals = sentence.dependents(clause.head, "obj", "xcomp") if treebank.free_order else []
    for word in [clause.head, *rivals]:
        features = sentence.features(word)
        # A pronoun of the first or second person shows its case, so it has no rival.
        is_third = clause.subject_features.get("person", "Third") == "Third"
        if is_third and features["pos"] in {*NOUNS, "Pronoun"}:
            yield features.get(feature)
            yield "Plural" if sentence.dependents(word, "conj") else None
