"""Applying a fitted probe to new text, through the model that it was fitted on."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from probing.pipeline.embed import warn
from probing.pipeline.extract import recall_or_extract
from probing.pipeline.opening import open_model
from probing.pipeline.request import choose_layers, composed, composed_sentence
from probing.probes.fitted import FittedProbe, ProbeOrigin
from probing.schema import Notice
from probing.spec import Device, Options
from probing.store import open_store
from probing_data.errors import InputError
from probing_data.progress import Progress, silent
from probing_data.tables.examples import tidy_cell
from probing_data.tables.in_memory import values_of
from probing_data.task import InputType, Target, quoted_row


@dataclass(frozen=True)
class Prediction:
    text: str
    label: str | float
    probabilities: dict[str, float]  # none for a number
    found: bool  # whether the model knows the words


def predict(
    probe: FittedProbe | str | os.PathLike[str],
    model: Any,
    texts: Sequence[Any],
    *,
    member: str | None = None,
    device: Device = "auto",
    cache: bool = True,
    progress: Progress = silent,
    on_notice: Callable[[Notice], None] = warn,
) -> list[Prediction]:
    """What `probe` says of each of the `texts`. Another model than the probe's is refused.

    probe: A fitted probe, or the path of a saved one.
    model: As for `probing.probe`. It runs with the probe's language, pooling and precision.
    texts: As the task's rows are: words, sentences, pairs of words, `(sentence, index)` or
        `(sentence, index, head)`.
    member, device, cache, progress, on_notice: As for `embed`.
    """
    probe = probe if isinstance(probe, FittedProbe) else FittedProbe.load(probe)
    origin = probe.origin
    given = enumerate(values_of("The texts", texts), 1)
    input_type = InputType(origin.input_type)
    rows = [_targets(origin.task, input_type, number, text) for number, text in given]
    if not rows:
        raise InputError("There is no text to predict a label for. Give one a line.")
    place = {target: at for at, target in enumerate(dict.fromkeys(t for row in rows for t in row))}
    as_fitted: dict[str, Any] = {
        name: getattr(origin, name) for name in ("language", "pooling", "precision")
    }
    options = Options(
        member=member, device=device, chat_template=bool(origin.chat_template), **as_fitted
    )
    with ExitStack() as cleanup:
        source = open_model(model, options, store := open_store(cache), cleanup)
        if origin.layer not in [layer.name for layer in source.layers]:
            raise _another_model(origin, source.name)
        layers = choose_layers(source, [origin.layer])
        extracted = recall_or_extract(store, source, list(place), layers, progress)
    extraction, identity = extracted.extraction, extracted.identity
    if origin.identity and identity.fingerprint != origin.identity:
        raise _another_model(origin, source.name)
    unchecked = [] if origin.identity else [_unchecked(origin)]
    for notice in (*unchecked, *extraction.notices):
        on_notice(notice)

    places = np.array([[place[target] for target in row] for row in rows])
    vectors = np.asarray(extraction.vectors[origin.layer][places]).reshape(len(rows), -1)
    found = extraction.found_at(origin.layer)[places].all(axis=1).tolist()
    chances = probe.probabilities(vectors).tolist() if probe.labels else [[]] * len(rows)
    return [
        Prediction(quoted_row(row, " / "), label, dict(zip(probe.labels, own, strict=True)), known)
        for row, label, own, known in zip(rows, probe.predict(vectors), chances, found, strict=True)
    ]


def _targets(task: str, input_type: InputType, number: int, text: Any) -> list[Target]:
    if input_type == InputType.VECTOR:
        raise InputError("This probe was fitted on arrays. Give vectors to its `predict` method.")
    cells = list(text) if isinstance(text, tuple | list) else [text]
    try:
        first, *others = cells
        words = [first] if input_type.in_context else cells
        if len(cells) != len(input_type.roles) or not all(map(_is_text, words)):
            raise ValueError(text)
        # pandas writes 1 as 1.0, but `int` alone would also cut 0.7 to 0.
        indices = (
            [int(str(cell).removesuffix(".0")) for cell in others] if input_type.in_context else []
        )
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Text {number:,} is not {input_type.phrase}, which the probe for {task} takes. "
            f"Give its {', '.join(input_type.roles).replace('_', ' ')}, in that order."
        ) from error
    words = [tidy_cell(each.strip()) for each in words]  # as the task's rows were read
    if input_type == InputType.SENTENCE:
        return [composed_sentence(words[0])]
    return [composed((words[0], at)) for at in indices] or list(map(composed, words))


def _is_text(cell: object) -> bool:
    return isinstance(cell, str) and bool(cell.strip())


def _another_model(origin: ProbeOrigin, name: str) -> InputError:
    return InputError(
        f"The probe for {origin.task} was fitted on {origin.model}, and {name} is another model, "
        "or another version of it. A transformer in memory also counts as another model than its "
        "saved files. Give that model in the same form, or fit a probe on this one."
    )


def _unchecked(origin: ProbeOrigin) -> Notice:
    text = f"{origin.model} has no fingerprint, so nothing shows that this is the probe's model."
    return Notice("unchecked-model", text)
