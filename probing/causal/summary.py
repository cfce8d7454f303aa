"""What a sweep shows, in plain sentences that claim no more than was tested."""

from probing.causal.schema import FEWEST_PAIRS, LEVEL, InterventionRecord
from probing.exports.table import percent
from probing.results.summary import layer_runs

STRONG_ACCURACY = 0.75


def summarise(record: InterventionRecord) -> list[str]:
    low, high = map(percent, record.accuracy_interval)
    form = "verb form" if record.feature else "form"
    accuracy = (
        f"Before any shift, the model prefers the right {form} in {percent(record.accuracy)} of "
        f"{record.pairs:,} pairs ({low} to {high})."
    )
    if abs(record.balanced_accuracy - record.accuracy) >= 0.05:
        accuracy += (
            f" With each class counted equally, that is {percent(record.balanced_accuracy)}."
        )
    read = _readable(record)
    if doubt := _doubt(record):
        return [*([f"{read}."] if read else []), doubt, accuracy]
    use = _use(record, has_antecedent=bool(read))
    verdict = f"{read}, {_joint(record)} {use}." if read else f"{use[0].upper()}{use[1:]}."
    return [verdict, _strongest(record), *_limits(record), accuracy]


def cue_of(record: InterventionRecord) -> str:
    return "the subject" if record.feature else "the cue"


def _readable(record: InterventionRecord) -> str:
    if record.majority is None:
        return ""
    what = (record.feature or "the class").capitalize()
    if readable := [each.layer for each in record.layers if each.readable]:
        return f"{what} can be read from {cue_of(record)} {_where(readable, record)}"
    return f"{what} was not clearly read from {cue_of(record)} at any tested layer"


def _doubt(record: InterventionRecord) -> str:
    """Why the flips give no verdict."""
    if record.pairs >= FEWEST_PAIRS and not record.is_above_chance:
        return (
            "The model is too weak at this task to say what it uses: on these pairs it is not "
            "clearly better than chance."
        )
    if not record.has_enough_pairs:
        return (
            f"There are too few pairs to say what the model uses: it has {record.right} right, "
            f"and a verdict needs {FEWEST_PAIRS}. Add more sentences."
        )
    return ""


def _joint(record: InterventionRecord) -> str:
    is_read = any(each.readable for each in record.layers)
    return "and" if is_read == any(each.used for each in record.layers) else "but"


def _use(record: InterventionRecord, *, has_antecedent: bool) -> str:
    what = "it there" if has_antecedent else f"{cue_of(record)}'s {record.feature or 'class'}"
    if record.direction == "own":
        what = f"the given direction in {cue_of(record)}"
    if used := [each.layer for each in record.layers if each.used]:
        return f"the model uses {what} {_where(used, record)}"
    return f"this test does not show that the model uses {what}"


def _where(chosen: list[str], record: InterventionRecord) -> str:
    tested = [each.layer for each in record.layers]
    is_whole = len(tested) == record.depth
    if chosen == tested and len(tested) > 1:
        return "at every layer" if is_whole else "at every tested layer"
    if is_whole and len(chosen) > 1 and chosen == tested[: len(chosen)]:
        return f"up to {chosen[-1]}"
    # A range must not pass over a layer that was not tested.
    return f"at {layer_runs(chosen, [f'hidden.{number}' for number in range(record.depth)])}"


def _strongest(record: InterventionRecord) -> str:
    best = record.strongest
    towards = f"to the other {record.feature or 'class'}"
    most = ", the layer where it flips most" if len(record.layers) > 1 else ""
    return (
        f"Moving {cue_of(record)} {towards if record.direction == 'means' else 'along it'} flips "
        f"{percent(best.flipped)} of the model's {record.right:,} right choices at {best.layer}"
        f"{most if best.flipped else ''}. A random direction of the same length flips "
        f"{percent(best.random_flipped)} there."
    )


def _limits(record: InterventionRecord) -> list[str]:
    limits = []
    faint = [
        each.layer
        for each in record.layers
        if not each.used
        and (each.p_value or 0) < LEVEL
        and (each.flipped or 0) > (each.random_flipped or 0)
    ]
    if faint:
        limits.append(f"It flips only a few more than a random one {_where(faint, record)}.")
    if not all(each.used for each in record.layers):
        limits.append(
            f"Only one direction in {cue_of(record)}'s own vector was tested. Where little flips, "
            "the model may rely on other directions, or on other words."
        )
    if record.adjacent:
        limits.append(
            f"In {record.adjacent:,} of the pairs the form directly follows {cue_of(record)}, and "
            "is predicted from the shifted vector itself. Those can flip up to the last layer."
        )
    if record.balanced_accuracy < STRONG_ACCURACY:
        limits.append("The model is weak at this task, and flips count only where it was right.")
    return limits
