"""From every set's outcomes at every checkpoint to the report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from probing.arrays import pack_flags
from probing.metrics.statistics import FEWEST_GROUPS
from probing.minimal_pairs.evaluate import average_of, describe, parts_of, score_of, worst_failures
from probing.minimal_pairs.outcomes import Outcomes
from probing.minimal_pairs.report import PairsReport
from probing.minimal_pairs.schema import OUTPUT, PROTOCOLS, Average, Part, Property
from probing.minimal_pairs.scorer import Scored
from probing.results.wording import counted
from probing.schema import (
    FINAL,
    CheckpointRecord,
    ModelRecord,
    Notice,
    Score,
    TaskRecord,
)
from probing.version import __version__
from probing_data import Language
from probing_data.errors import InputError
from probing_data.minimal_pairs.blimp import BLIMP, CREDIT, blimp_tasks
from probing_data.minimal_pairs.pair import PairSet
from probing_data.task import OWN


def make_report(
    given: Sequence[PairSet],
    scored: Mapping[str, Scored],
    language: Language,
    precision: str,
    seed: int,
    notices: Sequence[Notice],
) -> PairsReport:
    """`scored` is by checkpoint, in the order of training."""
    model, identity = scored[FINAL], scored[FINAL].identity
    final = model.outcomes
    sets = [s for s in given if all(c.outcomes[s.id].covered.any() for c in scored.values())]
    left_out = [each for pair_set in given for each in _left_out(pair_set, final[pair_set.id])]
    if not sets:
        reasons = " ".join(each.text for each in left_out[:5])
        raise InputError(f"{model.name} can score none of these pairs. {reasons}")
    tasks = {each.id: describe(each) for each in sets}
    scores = [
        score_of(task, name, each.outcomes[task.id], seed)
        for name, each in scored.items()
        for task in tasks.values()
    ]

    def parts(*properties: Property) -> tuple[Part, ...]:
        return tuple(
            part
            for each in sets
            for by in properties
            for part in parts_of(tasks[each.id], each, final[each.id], by, seed)
        )

    notices = [
        *notices,
        *(Notice("no-agreement", n) for each in given if each.suite != OWN for n in each.notes),
        *(n for each in scored.values() for own in each.outcomes.values() for n in own.notices),
        *left_out,
        *_cautions(tasks, scores, precision),
    ]
    return PairsReport(
        version=__version__,
        language=language.code,
        language_name=language.name,
        suite="+".join(dict.fromkeys(each.suite for each in sets)),
        protocol=PROTOCOLS[model.objective],
        objective=model.objective,
        seed=seed,
        precision=precision,
        model=ModelRecord(
            model.name,
            model.format,
            identity.fingerprint,
            {OUTPUT: 1},
            fingerprint_of=identity.fingerprint_of,
            revision=identity.revision,
        ),
        checkpoints=tuple(
            CheckpointRecord(
                name,
                each.identity.fingerprint,
                {task: pack_flags(each.outcomes[task].covered) for task in tasks},
                revision=each.identity.revision,
            )
            for name, each in scored.items()
        ),
        tasks=tuple(tasks.values()),
        notices=tuple(dict.fromkeys(notices)),
        scores=tuple(scores),
        how_read=tuple(dict.fromkeys(n for each in given if each.suite == OWN for n in each.notes)),
        best_layers=dict.fromkeys(tasks, (OUTPUT,)),
        averages=tuple(_averages(sets, scores)),
        parts=parts("distance", "nouns_between"),
        phenomena=parts("phenomenon"),
        skipped={each.id: each.skipped for each in sets if each.skipped},
        credits=(CREDIT,) if any(each.suite == BLIMP for each in sets) else (),
        failures={each.id: worst_failures(each, final[each.id]) for each in sets},
        scored_pairs=tuple((each, final[each.id]) for each in given),
    )


def _averages(sets: Sequence[PairSet], scores: Sequence[Score]) -> Iterator[Average]:
    """Of all sets, and of those phenomena of BLiMP whose sets are all there."""
    members = defaultdict(set, {"all": {each.id for each in sets}})
    for task, phenomenon in sorted(blimp_tasks().items(), key=lambda item: item[1]):
        members[phenomenon].add(task)
    from_blimp = {each.id for each in sets if each.suite == BLIMP}
    # BLiMP draws each set by itself. Other sets may be made from the same sentences.
    for name, tasks in members.items():
        if len(tasks) > 1 and (name == "all" or members["all"] != tasks <= from_blimp):
            for checkpoint in dict.fromkeys(each.checkpoint for each in scores):
                own = [s for s in scores if s.task in tasks and s.checkpoint == checkpoint]
                yield average_of(name, own, independent=tasks <= from_blimp)


def _left_out(pair_set: PairSet, outcomes: Outcomes) -> Iterator[Notice]:
    for reason, count in Counter(filter(None, outcomes.left_out)).items():
        text = f"Left out of {pair_set.name}: {reason} ({count:,} of {len(pair_set.pairs):,})."
        yield Notice("pairs-left-out", text)


def _cautions(
    tasks: Mapping[str, TaskRecord], scores: Sequence[Score], precision: str
) -> Iterator[Notice]:
    for score in (each for each in scores if each.checkpoint == FINAL):
        task = tasks[score.task]
        if score.ties:
            text = (
                f"In {counted(score.ties, 'pair')} of {task.name}, both sentences have the same "
                "score, as when the tokenizer gives them the same pieces. A tie counts as wrong."
            )
            yield Notice("ties", text)
        if 0 < (count := len(set(task.sentences or ()))) < FEWEST_GROUPS:
            text = (
                f"The pairs of {task.name} come from only {count} groups or sentences, so its "
                f"interval is wide. For a firmer verdict, use {FEWEST_GROUPS} or more."
            )
            yield Notice("few-groups", text)
    if precision == "bfloat16":
        text = (
            "bfloat16 rounds the scores, which can change the winner where two are close. "
            "For figures to publish, choose the precision auto or float32."
        )
        yield Notice("low-precision", text)
