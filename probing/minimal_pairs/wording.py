"""A report on minimal pairs in sentences: what it shows, and how it was made."""

from collections.abc import Iterator

from probing.exports.methods import identified
from probing.minimal_pairs.schema import CHANCE, Average, PairsRecord
from probing.results.wording import counted, listed
from probing.schema import FINAL, Score

NAMED = 3  # with more sets, a sentence counts them
SCORES = {
    "decoder": "A sentence's score is the sum of its pieces' log-probabilities after a start "
    "token, not normalised for length",
    "masked": "A sentence's score is its pseudo-log-likelihood, with the later pieces of the same "
    "word masked too [@kauf2023better], not normalised for length",
}
SUITES = {
    "blimp": "minimal pairs from BLiMP [@warstadt2020blimp]",
    "treebank": "minimal pairs of subject–verb agreement that we built from a treebank",
    "own": "minimal pairs that we supplied",
}


def _share(value: float) -> str:
    """Rounding must not turn "nearly all" into "all"."""
    return f"{value:.2%}" if 0.9995 <= value < 0.99995 else f"{value:.1%}"


def _interval(result: Score | Average) -> str:
    low, high = map(_share, result.interval)
    return f"(95% interval {low} to {high})"


def summarise(record: PairsRecord) -> list[str]:
    scores = {record.task(task).name: score for task, score in record.select().items()}
    sentences = []
    if len(scores) <= NAMED:
        sentences += [
            f"{name}: {record.title} prefers the good sentence in {_share(score.value)} of "
            f"{counted(score.pairs, 'pair')} {_interval(score)}, which {_against_chance(score)}."
            for name, score in scores.items()
        ]
    if mean := record.average():
        value = f"{_share(mean.value)} {_interval(mean)}"
        sentences.append(f"The mean accuracy over the {mean.sets} sets is {value}.")
    if len(scores) > NAMED:
        sentences += _many_sets(scores)
    return [*sentences, *_nouns_between(record), *_training(record)]


def _against_chance(score: Score) -> str:
    low, high = score.interval
    if low > CHANCE or high < CHANCE:
        return f"is {'above' if low > CHANCE else 'below'} the 50% of chance"
    return "cannot be told from the 50% of chance"


def _many_sets(scores: dict[str, Score]) -> Iterator[str]:
    above = sum(each.interval[0] > CHANCE for each in scores.values())
    below = sum(each.interval[1] < CHANCE for each in scores.values())
    yield (
        f"The interval lies above the 50% of chance for {above} of them, below it for {below}, "
        f"and includes it for {len(scores) - above - below}."
    )
    lowest = sorted(scores, key=lambda name: scores[name].value)[:NAMED]
    named = listed(f"{name} ({_share(scores[name].value)})" for name in lowest)
    yield f"The accuracy is lowest on {named}."


def _nouns_between(record: PairsRecord) -> Iterator[str]:
    """Only intervals that do not overlap count as a difference."""
    for task in record.tasks[:NAMED]:
        parts = {p.label: p for p in record.parts if (p.task, p.by) == (task.id, "nouns_between")}
        if (none := parts.get("0")) and (one := parts.get("1")):
            apart = one.interval[1] < none.interval[0] or none.interval[1] < one.interval[0]
            yield (
                f"{task.name}: with one noun in between, the accuracy is {_share(one.value)} of "
                f"{counted(one.pairs, 'pair')}, and with none {_share(none.value)} of "
                f"{none.pairs:,}. Their intervals {'do not overlap' if apart else 'overlap'}."
            )


def _training(record: PairsRecord) -> Iterator[str]:
    if (first := record.checkpoints[0].name) == FINAL:
        return
    start, end = (
        record.average(c) or record.score(record.tasks[0].id, None, c) for c in (first, FINAL)
    )
    what = "mean accuracy" if record.averages else "accuracy"
    yield f"The {what} is {_share(start.value)} at {first}, and {_share(end.value)} at the end."


def pairs_methods(record: PairsRecord) -> str:
    suites = listed(dict.fromkeys(SUITES.get(each.suite, SUITES["own"]) for each in record.tasks))
    language = "" if record.language == "und" else f" in {record.language_name}"
    scores = record.select().values()
    left_out = sum(record.task(each.task).rows["test"] - each.pairs for each in scores)
    sentences = [
        f"We tested {identified(record.model, record.title)}{language} on {suites}, with "
        f"Linspector {record.version}, which builds on LINSPECTOR WEB [@eichler2019linspector].",
        any(each.suite == "treebank" for each in record.tasks)
        and "A built pair is a sentence of the treebank, and the same sentence with the form of "
        "its verb that differs in one feature; the directions of change are balanced.",
        f"{SCORES[record.objective]}, and computed in {record.precision}.",
        "A pair is right if its good sentence scores higher, so a tie is wrong.",
        left_out
        and f"We left out {counted(left_out, 'pair')} that the model could not score, for their "
        "length or for text that its tokenizer cannot spell.",
        f"We report accuracy on {counted(sum(each.pairs for each in scores), 'pair')}, with 95% "
        "intervals by Wilson's method [@wilson1927probable].",
        any(each.sentences for each in record.tasks)
        and "Where pairs share a sentence or group, we also ran a bootstrap over those and report "
        "the more cautious bounds.",
        record.averages and "In a mean, each set counts the same.",
        "Intervals cover the sampling of pairs, not the training of the model.",
    ]
    return " ".join(each for each in sentences if isinstance(each, str))
