"""A report's scores as rows and tables."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from probing.exports.table import Table, flatten, number, percent
from probing.records import Score, TaskRecord
from probing.report import Report


class Column(NamedTuple):
    title: str
    field: str
    meaning: str = ""


SCORES = (
    Column("Accuracy", "accuracy"),
    Column(
        "95% interval", "interval", "covers the sampling of test rows, not the model's training"
    ),
    Column("Loss", "loss"),
    Column("Coverage", "coverage", "is the share of test rows whose words the model knows"),
    Column("On known", "covered_accuracy", "is the accuracy on those rows"),
    Column("Majority", "majority", "always gives the commonest answer"),
)
BASELINES = (
    Column("Vocabulary", "vocabulary", "sees only whether each word is known"),
    Column("Random vectors", "random_vectors", "show what memorising words gives"),
    Column("Spelling", "spelling", "sees only character n-grams"),
    Column("Random weights", "random_weights", "are the same architecture, untrained"),
)
MORE = (
    Column("Macro-F1", "macro_f1", "weighs all classes alike"),
    Column("New words", "new_words", "is the share of test rows with no word from training"),
    Column("On new", "new_word_accuracy", "is the accuracy on those rows"),
    Column("Seen sentences", "seen_sentences", "is the share of rows with a training sentence"),
    Column("On unseen", "unseen_accuracy", "is the accuracy on the other rows"),
)
ANALYSES = (
    Column("MDL (kbit)", "mdl_kbits", "is the online code of the training labels; less is better"),
    Column("Compression", "compression", "is how many times shorter it is than the uniform code"),
    Column("Control", "control_accuracy", "is the accuracy on a random label for each word"),
    Column("Selectivity", "selectivity", "is the accuracy minus that"),
    Column("Pair features", "pair_accuracy", "is the accuracy with |a − b| and a ⊙ b added"),
)
SHARES = ("coverage", "new_words", "seen_sentences")
OF_THE_TASK = ("random_vectors", "spelling", "new_words", "seen_sentences")


def score_records(report: Report) -> list[dict[str, Any]]:
    tasks = {task.id: task for task in report.tasks}
    about = {"model": report.model.name, "language": report.language}
    return [about | flatten(_record(score, tasks[score.task])) for score in report.scores]


def _record(score: Score, task: TaskRecord) -> dict[str, Any]:
    return {
        **{name: value for name, value in vars(score).items() if name not in ("outcomes", "mdl")},
        **{name: getattr(task, name) for name in OF_THE_TASK},
        "mdl_kbits": score.mdl and score.mdl.kbits,
        "compression": score.mdl and score.mdl.compression,
    }


def score_table(
    report: Report, scores: Iterable[Score], columns: Sequence[Column], *, terse: bool = False
) -> Table:
    """A row for each score. Columns that would be empty are left out.

    `terse` is for a terminal: tasks go by their ids, and shares are plain numbers.
    """
    tasks = {task.id: task for task in report.tasks}
    records = [_record(score, tasks[score.task]) for score in scores]
    shown = [each for each in columns if any(row[each.field] is not None for row in records)]
    place = ["layer"] * (len(report.model.layers) > 1)
    place += ["checkpoint"] * (len({record["checkpoint"] for record in records}) > 1)
    rows = [
        [
            record["task"] if terse else tasks[record["task"]].name,
            *(record[name] for name in place),
            *(
                (percent if each.field in SHARES and not terse else _cell)(record[each.field])
                for each in shown
            ),
        ]
        for record in records
    ]
    return Table(
        f"{report.model.name}: {report.language_name}, {report.suite} suite, "
        f"{report.protocol} protocol",
        ["Task", *map(str.title, place), *(column.title for column in shown)],
        rows,
        1 + len(place),
        {column.title: column.meaning for column in shown if column.meaning},
    )


def erasure_table(report: Report) -> Table:
    after = {(cell.erased, cell.task): cell.accuracy for cell in report.erasure}
    best = report.select()
    names = {task.id: task.name for task in report.tasks if task.id in best}
    rows = [[names[erased], *(number(after[erased, task]) for task in best)] for erased in best]
    rows.append(["nothing", *(number(score.accuracy) for score in best.values())])
    caption = "The accuracy on each column's task after erasing the row's."
    return Table(caption, ["Erased", *names.values()], rows, 1)


def _cell(value: float | tuple[float, float] | None) -> str:
    return "–".join(map(number, value)) if isinstance(value, tuple) else number(value)
