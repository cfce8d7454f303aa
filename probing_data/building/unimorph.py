"""UniMorph's tags: flat as in `N;GEN;PL`, or nested as in `N;GEN(PL;PSS(1,SG))`."""

import re
from collections.abc import Iterable
from itertools import islice, product

from probing_data.building.analysis import MAX_ALTERNATIVES, POSSESSOR_GENDER, TAGS, Analysis

_KNOWN = {row["unimorph"]: (row["task"], row["label"]) for row in TAGS if row["unimorph"]}
_VERBS = {"V", "AUX"}
_NOMINAL_VERBS = {"V.PTCP", "V.MSDR"}
_PRONOUNS = {"PRO", "DET", "ART"}
_LETTERS = {"SG": "S", "PL": "P", "DU": "D", "MASC": "M", "FEM": "F", "NEUT": "N"}
_SPELLED_OUT = {letter: tag for tag, letter in _LETTERS.items()}
_EXCLUSIVE = {"case", "definiteness", "gender", "number", "person", "polarity"}
_PLACES = {"In", "At", "On", "Under", "Among", "Behind", "Before", "Near", "Around"}
# A verb's subject is the first of these arguments that it marks: ERG(1,SG), ARGER1S or ARGERGSG.
_SUBJECTS = [re.compile(rf"(?:ARG{role}|{role}(?=\[))(.+)") for role in ("NOM?", "ERG?+", "ABS?+")]


def parse_tags(bundle: str) -> tuple[Analysis, ...]:
    """The analyses that a bundle stands for: several where it has alternatives, as in NOM/ACC."""
    tags = [tag for part in _flatten(bundle.upper()).split(";") if (tag := part.strip("{} "))]
    choices = islice(product(*(tag.split("/") for tag in tags)), MAX_ALTERNATIVES)
    analyses = (analysis for choice in choices for analysis in _analyses(choice))
    return tuple(islice(analyses, MAX_ALTERNATIVES))


def _flatten(bundle: str) -> str:
    """Tags between semicolons. What describes another word stays one tag, in [brackets]."""
    if re.search(r"PSS\d[SPD]?[IE]?\b", bundle):
        # Nothing says whose gender this is, and in Hebrew's N;PSS3S;FEM it is the possessor's.
        bundle = re.sub(r"(?<![^;])(MASC|FEM|NEUT)(?![^;])", r"PSS.\1", bundle)
    if "(" in bundle:
        bundle = re.sub(r"PSS\(([^()]*)\)", _possessor, bundle)
        # In Hungarian's GEN+SG(PL), a plural noun owns one thing.
        bundle = re.sub(r"\+(SG|PL)\((?=[^()]*\b(?:SG|PL)\b)", r"+PSSD[\1](", bundle)
        outer = set(bundle.split(";"))
        bundle = re.sub(r"([\w+]+)\(([^()]*)\)", lambda match: _bracket(match, outer), bundle)
    # V.PTCP.PST has a tense, but the general converb V.CVB.GEN is no genitive.
    bundle = re.sub(r"(V\.PTCP|V\.CVB)\.(?!GEN|SIM)", r"\1;", bundle)
    return re.sub("[(,)]", ";", bundle)


def _possessor(match: re.Match[str]) -> str:
    """PSS(3,SG,FEM), in any order, as PSS3SF."""
    parts = {part.strip() for part in re.split("[,;]", match[1])}
    persons = sorted(filter(str.isdigit, parts))
    if len(persons) != 1 or "/" in match[1]:
        return _one_tag("PSS", match[1])
    letters = [letter for tag, letter in _LETTERS.items() if tag in parts]
    return "".join(["PSS", *persons, *letters, *sorted(parts - {*persons, *_LETTERS})])


def _bracket(match: re.Match[str], outer: set[str]) -> str:
    """A case with the word's own features, or with those of a word that it agrees with."""
    case, inside = match.groups()
    has_person = re.search(r"\b\d\b", inside)
    if outer & _PRONOUNS or not (has_person or (outer & _VERBS and not outer & _NOMINAL_VERBS)):
        return match[0]
    is_verb = any(tag.partition(".")[0] in _VERBS for tag in outer)
    return inside if is_verb and case == "NOM" else _one_tag(case, inside)


def _one_tag(head: str, inside: str) -> str:
    return f"{head}[{re.sub('[,;/+]', ':', inside)}]"


def _analyses(tags: tuple[str, ...]) -> Iterable[Analysis]:
    values = _values(tags)
    if any(tag.partition(".")[0] in _VERBS for tag in tags):
        values = _with_subject(tags, values)
    classes = values.pop("pos", set())
    # V;V.PTCP is a participle.
    pos = min(classes - {"Verb"} or classes, default=None)
    choices = (
        sorted(each) if _are_alternatives(feature, each) else ["+".join(sorted(each))]
        for feature, each in values.items()
    )
    for choice in product(*choices):
        yield Analysis(pos, frozenset(zip(values, choice, strict=True)), len(tags))


def _are_alternatives(feature: str, values: set[str]) -> bool:
    """No word is both singular and plural, but values such as PRF+PROG or APUD+ESS combine."""
    return "Active" in values or (feature in _EXCLUSIVE and not values & _PLACES)


def _with_subject(tags: tuple[str, ...], values: dict[str, set[str]]) -> dict[str, set[str]]:
    """A verb that has no person or number of its own has its subject's."""
    if "person" in values or "number" in values:
        return values
    for role in _SUBJECTS:
        if subject := {tag: match[1] for tag in tags if (match := role.fullmatch(tag))}:
            agreement = [part for each in subject.values() for part in _agreement(each)]
            return _values([*(tag for tag in tags if tag not in subject), *agreement])
    return values


def _agreement(argument: str) -> list[str]:
    """The ordinary tags for 3SF, [3:SG:FEM] or SG."""
    if short := re.fullmatch(r"(\d)([SPD])[GLU]?(?:([MF])|(\w*))", argument):
        return [_SPELLED_OUT.get(part, part) for part in short.groups() if part]
    return argument.strip("[]").split(":")


def _values(tags: Iterable[str]) -> dict[str, set[str]]:
    values: dict[str, set[str]] = {}
    for tag in tags:
        for feature, value in _meanings(tag):
            values.setdefault(feature, set()).add(value)
    return values


def _meanings(tag: str) -> list[tuple[str, str]]:
    """Features with their values. A tag that we do not know is a feature of its own."""
    if known := _KNOWN.get(tag):
        return [known]
    if "+" in tag:
        return [each for part in tag.split("+") for each in _meanings(part)]
    if re.fullmatch(r"PSS\d\w*", tag):
        return [("possession", tag[3:])]
    if re.fullmatch(r"(BANTU?|NAKH)[\d-]+", tag):
        return [("gender", tag)]
    if tag.startswith("PSS."):
        return [(POSSESSOR_GENDER, tag)]
    if "[" in tag:
        return [(f"{tag.partition('[')[0]}(…)", tag)]
    return [(tag, tag)]
