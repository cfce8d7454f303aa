"""A study in a few plain sentences, which claim no more than was tested."""

from collections import Counter
from statistics import fmean

from probing.exports.table import signed
from probing.results.wording import counted, listed
from probing.studies.schema import Standing, StudyRecord
from probing.studies.statistics.shares import LEAST_ERRORS
from probing.studies.wording import points, some_of


def summarise(study: StudyRecord) -> list[str]:
    return [*_ranking(study), *_exceptions(study), *_scope(study), *_transfer(study), *_gaps(study)]


def _ranking(study: StudyRecord) -> list[str]:
    if not study.ranking:
        no_ranking = "No task and language has a score for every model, so there is no ranking."
        return [no_ranking if study.cells else "There is no score yet."]
    first, *others = study.ranking
    verb = "shares" if others and others[0].mean == first.mean else "has"
    lead = f"{verb} the highest mean{', but' if first.mean < 0 else ': it'} "
    sentences = [_gain(first, lead if others else "")]
    behind = [each.model for each in others if each.model not in first.tied_with]
    parts = [
        *([f"puts it ahead of {some_of(behind)}"] if behind else []),
        *([f"cannot tell it from {some_of(first.tied_with)}"] if first.tied_with else []),
    ]
    if parts:
        sentences.append(f"A paired test {', and '.join(parts)}.")
    if unclear := [it.model for it in study.ranking if it.interval[0] <= 0 <= it.interval[1]]:
        sentences.append(f"Not clearly better than the baseline on average: {some_of(unclear)}.")
    if worse := [each.model for each in study.ranking if each.interval[1] < 0]:
        sentences.append(f"Worse than the baseline on average: {some_of(worse)}.")
    return sentences


def _gain(standing: Standing, lead: str) -> str:
    low, high = map(points, standing.interval)
    interval = f"95% interval {low}% to {high}%"
    if standing.mean < 0:
        return (
            f"{standing.model} {lead}is below the strongest common baseline, with a share of "
            f"{points(standing.mean)}% ({interval})."
        )
    return (
        f"{standing.model} {lead}removes {points(standing.mean)}% of the errors of the strongest "
        f"common baseline, on average ({interval})."
    )


def _exceptions(study: StudyRecord) -> list[str]:
    """Each language's test stands by itself, which the sentence says."""
    if len(study.ranking) < 2 or len(study.language_rankings) < 2:
        return []
    first = study.ranking[0].model
    beaten = [
        f"{study.language_names[code]} (by {ranking[0].model})"
        for code, ranking in study.language_rankings.items()
        if any(each.model == first for each in ranking[1:]) and first not in ranking[0].tied_with
    ]
    text = "Taking each language by itself, {} is beaten in {}."
    return [text.format(first, some_of(beaten))] if beaten else []


def _scope(study: StudyRecord) -> list[str]:
    if not (shared := [each for each in study.benchmarks if each.shared]):
        return []
    languages = counted(len({each.language for each in shared}), "language")
    tasks = counted(len({each.task for each in shared}), "task")
    apart = len(study.benchmarks) - len(shared)
    left_out = f", and leaves out {apart:,} that some models lack" if apart else ""
    baselines = Counter(each.baseline for each in shared).most_common()
    names = [f"{name} ({count:,})" if len(baselines) > 1 else name for name, count in baselines]
    sentences = [
        f"The mean is over {counted(len(shared), 'cell')} a model, from {tasks} in {languages}"
        f"{left_out}. It says nothing of other tasks or languages.",
        f"The strongest common baseline: {listed(names)}.",
    ]
    if easy := sum(each.baseline_value > 1 - LEAST_ERRORS for each in shared):
        sentences.append(
            f"In {counted(easy, 'cell')} the baseline is above {1 - LEAST_ERRORS}, so there is "
            "little for a model to gain."
        )
    return sentences


def _transfer(study: StudyRecord) -> list[str]:
    leads, separate = [], []
    for model in study.ranked_models:
        own = [each for each in study.transfer if each.model == model]
        across = [each for each in own if each.train_language != each.test_language]
        if own and study.differs_by_language(model):
            separate.append(model)
        elif across:
            lead = signed(fmean(each.value - each.majority for each in across))
            leads.append(f"{lead} for {model}")
    sentences = []
    if leads:
        sentences.append(
            "In another language, a probe's mean score minus that language's majority baseline "
            f"is {some_of(leads)}. These means were not tested."
        )
    if separate:
        sentences.append(
            f"Each language has its own vectors in {some_of(separate)}. Such spaces are not "
            "aligned unless they were made so, and transfer between them then means nothing."
        )
    matrices = Counter(
        (each.model, each.task)
        for each in study.transfer
        if each.train_language == each.test_language
    )
    if lacking := sum(size**2 for size in matrices.values()) - len(study.transfer):
        sentences.append(
            f"There is no transfer score in {counted(lacking, 'case')}, where two languages share "
            "fewer than two labels, or their vectors differ in width or layers."
        )
    return sentences


def _gaps(study: StudyRecord) -> list[str]:
    sentences = []
    if failed := [f"{run.model} in {study.language_names[run.language]}" for run in study.failed]:
        sentences.append(f"Failed: {some_of(failed)}.")
    sentences += [
        f"The transfer of {it} failed: {why}" for it, why in study.transfer_errors.items()
    ]
    if pending := sum(run.status == "pending" for run in study.runs):
        sentences.append(
            f"Not finished: {pending:,} of {counted(len(study.runs), 'run')}, so the ranking may "
            "change."
        )
    return sentences
