"""The pairs to test and the cues to learn from, in two parts that share no sentence.

Each part's pairs are shifted by the other part's means, so all of a small treebank is tested.
"""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from probing.causal.own_pairs import own_pairs
from probing.causal.schema import HeldOut
from probing.causal.spec import InterventionSpec
from probing_data.building.own_splits import splits_of_files
from probing_data.bulk import in_bulk
from probing_data.chance import lot
from probing_data.errors import InputError
from probing_data.inputs import Inputs, read_inputs
from probing_data.minimal_pairs.agreement import read_treebank
from probing_data.minimal_pairs.agreement.clauses import Clause
from probing_data.minimal_pairs.agreement.contrasts import find_contrasts
from probing_data.minimal_pairs.agreement.words import NOUNS
from probing_data.minimal_pairs.pair import Cue, MinimalPair
from probing_data.tables import as_table


@dataclass(frozen=True)
class Part:
    cues: list[Cue] = field(default_factory=list)
    pairs: list[MinimalPair] = field(default_factory=list)


@dataclass(frozen=True)
class Material:
    parts: tuple[Part, Part]  # a probe learns from the first, and is tested on the second
    skipped: Counter[str]  # by reason
    feature: str | None  # None for the user's own pairs
    split: HeldOut
    files: tuple[str, ...]  # their names


@in_bulk()
def read_material(spec: InterventionSpec) -> Material:
    paths = [Path(each) for each in spec.sources if isinstance(each, str | os.PathLike)]
    inputs = read_inputs(paths, to_table=lambda file, _: as_table(file))
    if not (inputs.sentences or inputs.unimorph):
        material = _from_pairs(spec, tuple(path.name for path in inputs.tables))
    elif len(paths) == len(spec.sources):
        material = _from_treebank(inputs, spec)
    else:
        raise InputError("Give either a treebank or your own pairs, not both.")
    if not any(part.pairs for part in material.parts):
        raise no_pairs(material.skipped)
    classes = sorted({cue.value for part in material.parts for cue in part.cues})
    if spec.towards and (spec.direction is None or spec.towards not in classes):
        raise InputError(
            f"towards is '{spec.towards}', but it needs a direction, and must be a class of the "
            f"pairs. They have: {', '.join(classes) or 'none'}."
        )
    return material


def no_pairs(*skipped: Counter[str]) -> InputError:
    commonest = (each for stage in skipped for each in (+stage).most_common(3))
    reasons = "; ".join(f"{why} ({count:,})" for why, count in commonest)
    return InputError(f"No pairs are left to test. Among the skipped: {reasons}. Add sentences.")


def _from_treebank(inputs: Inputs, spec: InterventionSpec) -> Material:
    treebank = read_treebank(inputs)
    contrasts = find_contrasts(treebank, spec.feature)
    splits = splits_of_files(inputs.sentences)
    last = "test" if "test" in splits.values() else "dev"
    second = {file for file, split in splits.items() if split == last}
    has_split = 0 < len(second) < len(splits)
    parts = Part(), Part()

    def part_of(clause: Clause) -> Part:
        sentence = clause.sentence.source
        return parts[sentence.file in second if has_split else lot(sentence.key, spec.seed) < 0.5]

    def is_wanted(clause: Clause) -> bool:
        # Pronouns are few words and most subjects, so a mean over both would be theirs.
        return spec.feature == "person" or clause.subject_features["pos"] in NOUNS

    skipped = treebank.left_out + contrasts.skipped
    for clause in filter(is_wanted, contrasts.subjects):
        part_of(clause).cues.append(_cue(clause, spec.feature))
    for pair, clause in contrasts.found:
        if is_wanted(clause):
            part_of(clause).pairs.append(pair)
        else:
            skipped["the subject is a pronoun"] += 1
    files = (*splits, *(name for name, _ in inputs.unimorph))
    return Material(parts, skipped, spec.feature, "own" if has_split else "seeded", files)


def _cue(clause: Clause, feature: str) -> Cue:
    text, spans = clause.sentence.written
    verb = clause.verb(feature)
    target = None if verb is None else spans.get(verb)
    return Cue(text, spans[clause.subject], clause.subject_features[feature], target, text)


def _from_pairs(spec: InterventionSpec, files: tuple[str, ...]) -> Material:
    pairs = own_pairs(spec.sources, spec.feature)
    if not pairs[0].value:
        if spec.direction is None:
            raise InputError(
                "A direction is learned from the cues' classes, and the pairs have none. Give "
                "each pair a value, such as Singular, or give a direction of your own."
            )
        return Material((Part(), Part(pairs=pairs)), Counter(), None, "none", files)
    parts = Part(), Part()
    groups: dict[str, str] = {}  # a sentence that recurs stays with its first group
    for pair in pairs:
        assert pair.cue and pair.value
        group = groups.setdefault(pair.good, pair.group or pair.good)
        part = parts[lot(group, spec.seed) < 0.5]
        part.pairs.append(pair)
        part.cues.append(Cue(pair.good, pair.cue, pair.value, pair.target, group))
    return Material(parts, Counter(), None, "seeded", files)
