"""A report's scores as rows and tables."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from probing.exports.table import TextTable, flatten, number, percent
from probing.results.baselines import strongest_baseline
from probing.schema import RunRecord, Score, TaskRecord
from probing_data.task import InputType


class Column(NamedTuple):
    title: str
    field: str
    meaning: str = ""
    worded: bool = False


SCORES = (
    Column("{Metric}", "value"),
    Column(
        "95% interval", "interval", "covers the sampling of test rows, not the model's training"
    ),
    Column("Loss", "loss", "is how surprised the probe is by the true labels; less is better"),
    Column("R²", "r2", "is the share of the true values' variance that the predictions explain"),
    Column(
        "Coverage",
        "coverage",
        "is the share of test rows whose words the model knows; of a whole sentence, one is enough",
    ),
    Column("On known", "covered_value", "is the {metric} on the rows whose words it knows"),
    Column("Majority", "majority", "always gives the commonest class, or the mean number"),
)
BASELINES = (
    Column("Vocabulary", "vocabulary", "sees only whether each word is known"),
    Column(
        "Word lookup",
        "word_lookup",
        "gives the commonest or mean training label of the same word, sentence or vector",
    ),
    Column("Random vectors", "random_vectors", "show what a probe can memorise"),
    Column("Spelling", "spelling", "sees only character n-grams"),
    Column("Bag of words", "bag_of_words", "sees only which words and word pairs a sentence has"),
    Column("Length", "length", "sees only how long the sentence is"),
    Column("Word and position", "position", "sees the words and their places, but no other word"),
    Column("Random weights", "random_weights", "are the same architecture, untrained"),
)
MORE = (
    Column("Macro-F1", "macro_f1", "weighs all classes alike"),
    Column("AUROC", "auroc", "is how often a row of one class outscores a row of the other"),
    Column("New words", "new_words", "is the share of test rows with no word from training"),
    Column("On new", "new_word_value", "is the {metric} on those rows"),
    Column("Seen sentences", "seen_sentences", "is the share of rows with a training sentence"),
    Column("On unseen", "unseen_value", "is the {metric} on the other rows"),
)
ANALYSES = (
    Column(
        "Compression",
        "entropy_compression",
        "is how many times shorter the labels' code is with the vectors than with the labels' own "
        "frequencies; 1 or less means that they do not help",
    ),
    Column("MDL (kbit)", "mdl_kbits", "is the length of that code; less is better"),
    Column(
        "Against uniform",
        "compression",
        "is the compression of a code that takes all labels as equally common, which flatters an "
        "unbalanced task",
    ),
    Column("Control", "control_value", "is the {metric} on a random label for each word"),
    Column("Selectivity", "selectivity", "is the {metric} minus the control's; more is better"),
    Column("Pair features", "pair_value", "is the {metric} with |a − b| and a ⊙ b added"),
)
SHARES = ("coverage", "new_words", "seen_sentences")
OF_THE_TASK = ("new_words", "seen_sentences")
# Figures about words, which say nothing where a row is something else.
MEANINGLESS = {
    InputType.SENTENCE: ("new_words", "new_word_value"),
    InputType.VECTOR: ("new_words", "new_word_value", "coverage", "covered_value", "vocabulary"),
}


def score_records(report: RunRecord) -> list[dict[str, Any]]:
    tasks = {task.id: task for task in report.tasks}
    about = {"model": report.title, "language": report.language}
    records = [
        about | flatten(each.flat()) | _more(each, tasks[each.task]) for each in report.scores
    ]
    columns = dict.fromkeys(name for record in records for name in record)
    shown = [name for name in columns if name not in ("outcomes", "mdl")]
    return [{name: record.get(name) for name in shown} for record in records]


def _more(score: Score, task: TaskRecord) -> dict[str, Any]:
    return {
        **{name: getattr(task, name) for name in OF_THE_TASK},
        "entropy_compression": score.mdl and score.mdl.entropy_compression,
        "mdl_kbits": score.mdl and score.mdl.kbits,
        "compression": score.mdl and score.mdl.compression,
    }


def _strongest(score: Score, report: RunRecord) -> dict[str, Any]:
    name, value = strongest_baseline(score, report)
    return {"strongest": value, "strongest_name": name}


def score_table(
    report: RunRecord, scores: Iterable[Score], columns: Sequence[Column], *, terse: bool = False
) -> TextTable:
    """A row for each score. Columns that would be empty are left out.

    `terse` is for a terminal: tasks go by their ids, and shares are plain numbers.
    """
    tasks = {task.id: task for task in report.tasks}
    records: list[dict[str, Any]] = [
        vars(each)
        | each.figures
        | _more(each, tasks[each.task])
        | (_strongest(each, report) if any(c.field == "strongest" for c in columns) else {})
        | dict.fromkeys(MEANINGLESS.get(InputType(tasks[each.task].input_type), ()))
        for each in scores
    ]
    shown = [
        column._replace(
            title=column.title.format(Metric=report.metric.title()),
            meaning=column.meaning.format(metric=report.metric),
        )
        for column in columns
        if any(record.get(column.field) is not None for record in records)
    ]
    varies = {
        "layer": len(report.model.layers) > 1,
        **{name: len({each[name] for each in records}) > 1 for name in ("checkpoint", "metric")},
    }
    place = [name for name in varies if varies[name]]
    rows = [
        [
            record["task"] if terse else tasks[record["task"]].name,
            *(record[name] for name in place),
            *(
                (percent if each.field in SHARES and not terse else _cell)(record.get(each.field))
                for each in shown
            ),
        ]
        for record in records
    ]
    return TextTable(
        f"{report.title}: {report.language_name}, {report.suite} suite, {report.protocol} protocol",
        ["Task", *map(str.title, place), *(column.title for column in shown)],
        rows,
        1 + len(place),
        {column.title: column.meaning for column in shown if column.meaning},
        tuple(column.title for column in shown if column.worded),
    )


def erasure_table(report: RunRecord) -> TextTable:
    after = {(cell.erased, cell.task): cell.accuracy for cell in report.erasure}
    best = report.select()
    names = {task.id: task.name for task in report.tasks if task.id in best}
    rows = [[names[erased], *(number(after[erased, task]) for task in best)] for erased in best]
    rows.append(["nothing", *(number(score.value) for score in best.values())])
    caption = f"The {report.metric} on each column's task after erasing the row's."
    return TextTable(caption, ["Erased", *names.values()], rows, 1)


def _cell(value: str | float | tuple[float, float] | None) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, tuple):
        return number(value)
    return (" to " if round(value[0], 3) < 0 else "–").join(map(number, value))
