"""Which cues and pairs of the material a given model gets."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from probing.causal.material import Material, no_pairs
from probing.causal.spec import InterventionSpec
from probing.sources.transformer.interventions.questions import (
    Prompt,
    Question,
    prompts_of,
    questions_of,
)
from probing.sources.transformer.language_model import LanguageModel
from probing_data.chance import lot
from probing_data.minimal_pairs.pair import Cue, MinimalPair

FEWEST_CUES = 5  # of a class in a part, for its mean
MOST_CUES = 200  # more would hardly move the mean
ENOUGH_APART = 40  # pairs with a word between subject and verb, to do without the others


class ChosenCue(NamedTuple):
    cue: Cue
    part: int
    prompt: Prompt


class ChosenPair(NamedTuple):
    pair: MinimalPair
    part: int
    question: Question
    is_adjacent: bool  # a decoder predicts the form from the very piece that is shifted


def choose_cues(model: LanguageModel, material: Material, seed: int) -> list[ChosenCue]:
    """From each part, a sample of each class that has enough."""
    chosen = []
    for number, part in enumerate(material.parts):
        for value in sorted({cue.value for cue in part.cues}):
            cues = {
                cue: lot(f"{cue.span} {cue.text}", seed) for cue in part.cues if cue.value == value
            }
            sample = sorted(cues, key=cues.__getitem__)[:MOST_CUES]
            prompts = zip(sample, prompts_of(model, sample), strict=True)
            usable = [ChosenCue(cue, number, prompt) for cue, prompt in prompts if prompt]
            chosen += usable if len(usable) >= FEWEST_CUES else []
    return chosen


def choose_pairs(
    model: LanguageModel, material: Material, cues: Sequence[ChosenCue], spec: InterventionSpec
) -> tuple[list[ChosenPair], Counter[str]]:
    """The pairs to test, and the reasons for leaving out the others."""
    skipped = Counter[str]()
    usable = []
    for number, part in enumerate(material.parts):
        learned = {each.cue.value for each in cues if each.part != number}
        for pair, question in zip(part.pairs, questions_of(model, part.pairs), strict=True):
            classes = {pair.value, pair.other_value}
            if isinstance(question, str):
                skipped[question] += 1
            elif spec.direction is None and not classes <= learned:
                skipped[f"a class has fewer than {FEWEST_CUES} cues to learn from"] += 1
            elif spec.towards and spec.towards not in classes:
                skipped["neither class is the one that the direction points to"] += 1
            else:
                is_adjacent = any(r.position in p.cue for p in question for r in p.readings)
                usable.append(ChosenPair(pair, number, question, is_adjacent))
    apart = [each for each in usable if not each.is_adjacent]
    can_do_without = material.feature and len(apart) >= ENOUGH_APART
    if spec.adjacent == "skip" or (spec.adjacent == "auto" and can_do_without):
        skipped["the verb directly follows the subject"] = len(usable) - len(apart)
        usable = apart
    if not usable:
        raise no_pairs(skipped, material.skipped)
    chosen = _evenly(usable, spec.max_pairs, spec.seed)
    skipped[f"pairs beyond the limit of {spec.max_pairs:,}"] = len(usable) - len(chosen)
    return chosen, skipped


def _evenly(usable: list[ChosenPair], most: int, seed: int) -> list[ChosenPair]:
    """The directions take turns, as long as each has pairs."""
    taken = Counter[object]()
    turns = {}
    for pair, *_ in sorted(usable, key=lambda each: lot(each.pair.bad, seed)):
        taken[pair.value, pair.other_value] += 1
        turns[pair] = taken[pair.value, pair.other_value]
    kept = set(sorted(turns, key=turns.__getitem__)[:most])
    return [each for each in usable if each.pair in kept]
