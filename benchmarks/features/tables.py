"""A user's own data: tables of sentences, arrays, a saved probe's predictions, and a large table.

The model is a small file of word vectors, so that the time is that of the feature.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.baselines import baseline
from benchmarks.case import Case
from benchmarks.features.building import choose_own_tasks, own_tasks_request
from benchmarks.inputs.tables import LAYERS, WIDTH, write_arrays, write_table, write_word_vectors
from benchmarks.measure import LINSPECTOR, OUT, apart, time_process
from tests.samples import probe_request

ROWS = {"small": 5000, "tenfold": 50_000}
LARGE_ROWS = {"small": 50_000, "tenfold": 500_000}
VECTORS = "own-words.vec"
PROBE = "import probing; probing.probe({vectors!r}, 'Toy', task_dirs=[{table!r}])"
ARRAYS = """
import numpy, probing
layers = dict(numpy.load({path!r})); labels = layers.pop("labels")
probing.probe_arrays(layers, labels)
"""
PREDICT = """
import pathlib, probing
texts = pathlib.Path({table!r}).read_text(encoding="utf-8").splitlines()[1:]
probing.predict({probe!r}, {vectors!r}, texts)
"""
READ = "import pathlib, probing_data; probing_data.read_own_tasks([pathlib.Path({table!r})])"


def cases(folder: Path) -> Iterator[Case]:
    for kind in ("classes", "numbers", "syntax"):
        for size, rows in ROWS.items():
            yield _probing(folder, kind, size, rows)


def array_cases(folder: Path) -> Iterator[Case]:
    for size, rows in ROWS.items():
        path = folder / f"arrays-{rows}.npz"
        yield Case(
            f"{LAYERS} layers of {rows:,} × {WIDTH}",
            size,
            partial(_make, write_arrays, path, rows),
            library=ARRAYS.format(path=str(path)),
            baselines={"scikit-learn": baseline("tables", "arrays", path)},
        )


def predict_cases(folder: Path) -> Iterator[Case]:
    vectors, probe = folder / VECTORS, folder / "own-probes/classes-5000.safetensors"

    def prepare(rows: int) -> None:
        _prepare(folder, "bare", rows)
        if not probe.exists():
            task = ("-l", "Toy", "--task-dir", _prepare(folder, "classes", 5000))
            time_process([*LINSPECTOR, "probe", vectors, *task, "--save-probes", probe.parent])

    for size, rows in ROWS.items():
        table = _table(folder, "bare", rows)
        yield Case(
            f"{rows:,} sentences",
            size,
            partial(prepare, rows),
            command=["predict", probe, vectors, "--texts", table, "--json", OUT],
            library=PREDICT.format(table=str(table), probe=str(probe), vectors=str(vectors)),
            baselines={"pandas": baseline("tables", "predict", probe, vectors, table, OUT)},
        )


def reading_cases(folder: Path) -> Iterator[Case]:
    for size, rows in LARGE_ROWS.items():
        table = _table(folder, "classes", rows)
        yield Case(
            f"{rows:,} sentences",
            size,
            partial(_prepare, folder, "classes", rows),
            library=READ.format(table=str(table)),
            request=partial(own_tasks_request, table),
            steps=partial(choose_own_tasks, table),
            result="#own-tasks article",
            baselines={"pandas": baseline("tables", "split", table)},
        )


def _probing(folder: Path, kind: str, size: str, rows: int) -> Case:
    vectors, table = folder / VECTORS, _table(folder, kind, rows)
    work = "syntax" if kind == "syntax" else "sentences"

    def steps(page: Page) -> None:
        choose_own_tasks(table, page)
        page.wait_for_selector("#model-step:not([disabled])")
        page.set_input_files("#model-files input", vectors)

    return Case(
        f"{kind}, {rows:,} rows",
        size,
        partial(_prepare, folder, kind, rows),
        command=["probe", vectors, "--language", "Toy", "--task-dir", table],
        library=PROBE.format(vectors=str(vectors), table=str(table)),
        request=lambda owner: probe_request(owner, vectors, table),
        steps=steps,
        result="#task-chart svg",
        baselines={"scikit-learn": baseline("tables", work, vectors, table)},
    )


def _table(folder: Path, kind: str, rows: int) -> Path:
    return folder / f"{kind}-{rows}.csv"


def _prepare(folder: Path, kind: str, rows: int) -> Path:
    _make(write_word_vectors, folder / VECTORS)
    _make(write_table, table := _table(folder, kind, rows), kind, rows)
    return table


def _make(write: Callable[..., None], path: Path, *arguments: object) -> None:
    if not path.exists():
        apart(write, path, *arguments)
