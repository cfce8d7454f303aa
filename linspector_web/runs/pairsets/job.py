"""Read or build minimal pairs and describe them, so that a fault shows before a model is sent."""

from dataclasses import dataclass

from linspector_web.jobs.job import Job
from linspector_web.runs.pair_files import pair_files
from linspector_web.runs.pairsets import PairSetsRequest
from probing.causal.material import read_material
from probing.causal.spec import InterventionSpec
from probing.exports.table import commonest_first
from probing_data.files import write_file
from probing_data.minimal_pairs.blimp import BLIMP, CREDIT
from probing_data.minimal_pairs.choice import PairChoice
from probing_data.minimal_pairs.loading import load_pairs
from probing_data.minimal_pairs.pair import MinimalPair, PairSet
from probing_data.minimal_pairs.saving import pair_records, pairs_text
from probing_data.task import OWN, Preview

SHOWN_SETS, SHOWN_PAIRS, SHOWN_CHARACTERS = 100, 20, 400
CHOOSES = "The run moves the word in [brackets], in the pairs that suit the model, up to its limit."


@dataclass(frozen=True)
class SetSummary:
    id: str
    name: str
    pairs: int
    first: list[tuple[str, str]]  # good and bad
    skipped: list[tuple[str, int]]  # reasons, with their counts


@dataclass(frozen=True)
class PairsPreview:
    sets: list[SetSummary]  # the first ones
    set_count: int
    pair_count: int
    notes: list[str]
    how_read: list[str]
    preview: Preview | None


def run(request: PairSetsRequest, job: Job) -> PairsPreview:
    choice = PairChoice.from_options(request, pairs=pair_files(request, job))
    job.progress("Reading the pairs", 0)
    sets = [_to_intervene_on(choice)] if request.use else load_pairs(choice, job.progress)
    records = [record for each in sets for record in pair_records(each)]
    write_file(job.artifact, pairs_text(records, "\t"))
    notes = [note for each in sets if each.suite != OWN for note in each.notes]
    notes += [CHOOSES] if request.use else []
    notes += [CREDIT] if any(each.suite == BLIMP for each in sets) else []
    return PairsPreview(
        [_summarise(each, marks_cue=bool(request.use)) for each in sets[:SHOWN_SETS]],
        len(sets),
        len(records),
        notes,
        list(dict.fromkeys(note for each in sets if each.suite == OWN for note in each.notes)),
        sets[0].preview,
    )


def _to_intervene_on(choice: PairChoice) -> PairSet:
    """All from which a sweep chooses, once it knows the model."""
    feature = choice.features[0] if choice.features else InterventionSpec.feature
    spec = InterventionSpec(model=None, pairs=choice.pairs, feature=feature, seed=choice.seed)
    material = read_material(spec)
    pairs = tuple(pair for part in material.parts for pair in part.pairs)
    if not material.feature:
        return PairSet("pairs", "Your pairs", OWN, pairs)
    name, skipped = f"Agreement in {feature}", dict(+material.skipped)
    return PairSet(f"agreement-{feature}", name, "treebank", pairs, skipped)


def _summarise(pair_set: PairSet, *, marks_cue: bool) -> SetSummary:
    first = [
        (_shown(pair.good, pair, marks_cue), _shown(pair.bad, pair, marks_cue))
        for pair in pair_set.pairs[:SHOWN_PAIRS]
    ]
    skipped = commonest_first(pair_set.skipped)
    return SetSummary(pair_set.id, pair_set.name, len(pair_set.pairs), first, skipped)


def _shown(text: str, pair: MinimalPair, marks_cue: bool) -> str:
    """One of the `pair`'s sentences."""
    if marks_cue and pair.cue and pair.target:
        moved = len(text) - len(pair.good) if pair.target < pair.cue else 0
        start, end = (at + moved for at in pair.cue)
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"
