"""Every sound pair of one feature, and why the other subjects give none."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from probing_data.errors import InputError
from probing_data.minimal_pairs.agreement.clauses import Clause
from probing_data.minimal_pairs.agreement.evidence import Evidence
from probing_data.minimal_pairs.agreement.subjects import NominalForms, unclear_subject
from probing_data.minimal_pairs.agreement.treebank import Treebank
from probing_data.minimal_pairs.agreement.verbs import NoPairError, is_mistagged, wrong_forms
from probing_data.minimal_pairs.agreement.words import (
    NOUNS,
    Feature,
)
from probing_data.minimal_pairs.pair import MinimalPair
from probing_data.spelling import caseless


class Contrast(NamedTuple):
    """A pair, before the directions are balanced."""

    pair: MinimalPair
    clause: Clause


@dataclass(frozen=True)
class Contrasts:
    subjects: list[Clause]  # all whose value is clear, with or without a pair
    found: list[Contrast]
    skipped: Counter[str]  # subjects without a pair, by reason


class NoAgreementError(InputError):
    """Why a feature gives no pairs."""


def find_contrasts(treebank: Treebank, feature: Feature) -> Contrasts:
    skipped = Counter[str]()
    nominals = NominalForms(treebank.words, feature)
    subjects, marked = [], []
    for clause in treebank.clauses:
        if reason := unclear_subject(clause, feature):
            skipped[reason] += 1
        elif nominals.is_ambiguous(clause):
            skipped["the subject's form serves both values"] += 1
        else:
            subjects.append(clause)
            if (verb := clause.verb(feature)) is None:
                skipped[f"the verb does not show {feature}"] += 1
            else:
                marked.append((clause, verb))
    evidence = Evidence((each for each in marked if not is_mistagged(treebank, *each)), feature)
    if lack := evidence.lack():
        raise NoAgreementError(lack)
    found = []
    for clause, verb in marked:
        try:
            forms = wrong_forms(treebank, evidence, clause, verb, feature)
        except NoPairError as reason:
            skipped[str(reason)] += 1
        else:
            found += [_contrast(clause, verb, feature, *each) for each in forms.items()]
    return Contrasts(subjects, found, skipped)


def _contrast(clause: Clause, verb: int, feature: Feature, form: str, other: str) -> Contrast:
    sentence = clause.sentence
    text, spans = sentence.written
    start, end = spans[verb]
    first, last = sorted([clause.subject, verb])
    pair = MinimalPair(
        good=text,
        bad=text[:start] + _cased_like(text[start:end], form) + text[end:],
        cue=spans[clause.subject],
        value=clause.subject_features[feature],
        other_value=other,
        distance=last - first,
        nouns_between=sum(
            sentence.features(at)["pos"] in NOUNS
            and sentence.tree[at].relation not in {"flat", "compound"}
            for at in range(first + 1, last)
        ),
        group=f"{sentence.source.file}:{sentence.source.line}",
        target=(start, end),
    )
    return Contrast(pair, clause)


def _cased_like(model: str, form: str) -> str:
    if len(model) > 1 and model.isupper():
        return form.upper()
    if caseless(model[0]) == caseless(form[0]):
        return model[0] + form[1:]  # whatever the language's capital of this letter is
    return form.capitalize() if model[0].isupper() else form
