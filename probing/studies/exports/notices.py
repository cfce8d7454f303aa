"""What a reader of a study must know of its runs, said once for each model."""

from collections import defaultdict
from collections.abc import Sequence

from probing.minimal_pairs.schema import PairsRecord
from probing.results.baselines import strongest_baseline
from probing.results.compared_runs import ComparedRun, differences_in_method
from probing.results.verdicts import MOSTLY, is_held_down_by_coverage, lead_over
from probing.results.wording import counted
from probing.schema import FINAL, Notice, RunRecord, Score
from probing.studies.statistics.shares import common_baseline
from probing.studies.wording import some_of


def notices_of(reports: Sequence[tuple[str, RunRecord]]) -> tuple[Notice, ...]:
    """`reports` come with their models' names. Examples may be private, so they stay behind."""
    sides = [ComparedRun(model, report, FINAL, {}) for model, report in reports]
    probed = [each for each in reports if not isinstance(each[1], PairsRecord)]
    return (
        *differences_in_method(sides),
        *_of_rows(reports),
        *_of_cells(probed),
        *_of_runs(reports),
    )


def _of_rows(reports: Sequence[tuple[str, RunRecord]]) -> list[Notice]:
    """One file that is given for every language passes for a test of each."""
    tested_on: dict[str, dict[str, None]] = defaultdict(dict)
    for _, report in reports:
        for task in report.tasks:
            tested_on[task.checksum][report.language_name] = None
    return [
        Notice(
            "same-rows",
            f"{some_of(names)} were tested on the very same rows in one task or more. Such cells "
            "are one test under several names, and show nothing about a second language.",
        )
        for names in dict.fromkeys(map(tuple, tested_on.values()))
        if len(names) > 1
    ]


def _of_cells(reports: Sequence[tuple[str, RunRecord]]) -> list[Notice]:
    unknown, explained = defaultdict(list), defaultdict(list)
    for model, report in reports:
        for score in report.select().values():
            if is_held_down_by_coverage(score, report):
                unknown[model].append(report.language_name)
            if _is_explained_by_own_baseline(score, report):
                explained[model].append(report.language_name)

    def notice(kind: str, text: str, languages_of: dict[str, list[str]]) -> list[Notice]:
        places = [
            f"{model} ({counted(len(names), 'cell')}, in {some_of(list(dict.fromkeys(names)))})"
            for model, names in languages_of.items()
        ]
        return [Notice(kind, text.format(some_of(places)))] if places else []

    return [
        *notice(
            "coverage",
            "Unknown words hold down the scores of some cells, so the ranking reflects "
            "vocabularies too: {}.",
            unknown,
        ),
        *notice(
            "own-baseline",
            "In some cells a baseline of the model's own, such as its vocabulary or random "
            "vectors of its width, explains most of its gain: {}.",
            explained,
        ),
    ]


def _is_explained_by_own_baseline(score: Score, report: RunRecord) -> bool:
    """Whether the ranking credits a clear gain that the run's own verdict would not."""
    common, strongest = common_baseline([(score, report)]), strongest_baseline(score, report)
    gain = score.value - common.value
    is_clear = lead_over(common.value, score, report)[0] > 0
    return is_clear and strongest.value - common.value >= MOSTLY * gain


def _of_runs(reports: Sequence[tuple[str, RunRecord]]) -> list[Notice]:
    """Of each kind, a model's first. The others differ in little but their counts."""
    found = defaultdict(list)
    for model, report in reports:
        for notice in report.notices:
            found[model, notice.kind].append((report.language_name, notice.text))
    notices = []
    for (model, kind), ((language, text), *others) in found.items():
        more = list(dict.fromkeys(name for name, _ in others if name != language))
        also = f" A like notice is in its reports for {some_of(more)}." if more else ""
        notices.append(Notice(kind, f"{model} in {language}: {text}{also}"))
    return notices
