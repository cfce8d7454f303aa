"""Probing activations that were made elsewhere."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np

from probing.arrays import Floats, as_matrix
from probing.pipeline.plan import plan_tasks
from probing.pipeline.run import carry_out
from probing.probes.devices import device_for_fits
from probing.report import Report
from probing.sources.base import Extraction, Layer, UnloadedSource
from probing.spec import Protocol, RunSpec
from probing_data import InputError, Language, read_own_tasks
from probing_data.progress import Progress, silent
from probing_data.tables import ColumnQuestion, Columns
from probing_data.tables.in_memory import DEFAULT_NAME, table_of, values_of
from probing_data.tables.table import Table
from probing_data.task import InputType, Target, Task, word_of

ROW = "row "  # before a row's number, which stands in for its text
NO_LANGUAGE = Language("und", "no particular language")


def probe_arrays(
    features: Any,
    labels: Any,
    *,
    split: Any = None,
    groups: Any = None,
    label_type: str | None = None,
    name: str = "arrays",
    protocol: Protocol = "converged",
    analyses: str | Iterable[str] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Report:
    """Probe activations from anywhere, as one task called `task`. Bad input raises `InputError`.

    features: A matrix with a row for each label, or a mapping from layer to matrix, lowest first.
        Tensors on a CUDA GPU are probed there.
    labels: A class or a number for each row.
    split: train, dev or test for each row. By default, 70%, 20% and 10% of each class.
    groups: Rows with the same value stay in one split, and are drawn together for the interval.
    label_type: "class" or "number", where the labels do not tell.
    name: What the report calls the model.
    protocol, analyses, seed, progress: As for `probe`.
    """
    layers = features if isinstance(features, Mapping) else {"vectors": features}
    source = Arrays(name, layers)
    given = {"label": labels, "split": split, "group": groups}
    cells = {
        role: values_of(f"The {role}s", of)
        for role, of in given.items()
        if of is not None or role == "label"
    }
    if all(isinstance(each, list) and len(each) == 1 for each in cells["label"]):  # a column
        cells["label"] = [label for (label,) in cells["label"]]
    if any(isinstance(each, list) for each in cells["label"][:1]):
        raise InputError("The labels must be one value for each row. Take argmax of one-hot rows.")
    count = len(cells["label"])
    for layer, matrix in source.matrices.items():
        if len(matrix) != count:
            raise InputError(
                f"The features of {layer} have {len(matrix):,} rows, and there are {count:,} "
                "labels. Give one row for each label."
            )
    table = table_of(DEFAULT_NAME, {"word": [f"{ROW}{row}" for row in range(count)], **cells})
    roles = {f"{role}_column": role for role in cells}
    columns = Columns(text_column="word", label_type=label_type, **roles)  # type: ignore[arg-type]
    options: dict[str, Any] = {"protocol": protocol, "analyses": analyses, "seed": seed}
    spec = RunSpec(model=source, language=NO_LANGUAGE.code, **options)
    task = replace(_read(table, columns, spec.seed), input_type=InputType.VECTOR, how_read=())
    with ExitStack() as cleanup:
        return carry_out(plan_tasks(spec, NO_LANGUAGE, [task], cleanup), progress)


def _read(table: Table, columns: Columns, seed: int) -> Task:
    try:
        (task,) = read_own_tasks([table], columns=columns, seed=seed).tasks
    except ColumnQuestion as question:  # its preview and its flags are those of a file
        unclear = "label_type" in question.needed
        remedy = ' Give label_type="class" or label_type="number".' if unclear else ""
        raise InputError(question.problem + remedy) from None
    return task


class Arrays(UnloadedSource):
    format = "arrays"

    def __init__(self, name: str, layers: Mapping[Any, Any]) -> None:
        if not layers:
            raise InputError("There are no features. Give a matrix, or one for each layer.")
        self.name = name
        self.matrices = {
            str(key): as_matrix(of, f"The features of {key}") for key, of in layers.items()
        }
        self.layers = tuple(Layer(key, matrix.shape[1]) for key, matrix in self.matrices.items())
        self._device = device_for_fits(getattr(next(iter(layers.values())), "device", None))

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        rows = np.array([int(word_of(target).removeprefix(ROW)) for target in targets])
        digest = hashlib.sha256()
        for layer in layers:
            digest.update(np.ascontiguousarray(self.matrices[layer]).data)
        vectors = _Reordered({layer: self.matrices[layer] for layer in layers}, rows)
        found = np.ones(len(rows), bool)
        return Extraction(vectors, found, vectors_checksum=digest.hexdigest(), device=self._device)

    def sees_spelling(self, layer: str) -> bool:
        return False


class _Reordered(dict[str, Floats]):
    """Copies a layer only while it is used, since all of them together may fill the memory."""

    def __init__(self, matrices: Mapping[str, Floats], rows: Any) -> None:
        super().__init__(matrices)
        self._rows = rows

    def __getitem__(self, layer: str) -> Floats:
        return np.asarray(super().__getitem__(layer)[self._rows])
