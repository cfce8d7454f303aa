"""A model's checkpoints, checked and put in the order of training."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from probing.file_names import local_path, short_names
from probing.schema import FINAL, Notice
from probing.sources import open_source
from probing.sources.base import Source
from probing.sources.hub.names import Revision
from probing.sources.io.training_run import ALL, SavedCheckpoint, training_order
from probing.sources.provenance import Provenance, Watched, WatchedFiles, watch_files, watching
from probing.spec import NamedCheckpoint, Options
from probing_data.errors import InputError, suggestion

UNUSED = "unused-checkpoints"  # a kind of notice
LISTED = 5


def open_checkpoints(
    model: Source, checkpoints: Iterable[Any], options: Options, cleanup: ExitStack
) -> dict[str, Source]:
    """Each checkpoint by its name, epoch 2 before epoch 10, and the model itself last.

    Those that the caller has named keep their order.
    """
    given = [each for checkpoint in checkpoints for each in _expanded(model, checkpoint)]
    paths = [_path_of(checkpoint, model) for checkpoint in given]
    names = short_names({path for path in paths if path})
    opened: list[Source] = []
    as_given: list[Source] = []
    for number, (checkpoint, path) in enumerate(zip(given, paths, strict=True), 1):
        if isinstance(checkpoint, NamedCheckpoint):
            source = open_checkpoint(model, checkpoint.checkpoint, options, cleanup)
            source.name = checkpoint.name
            as_given.append(source)
            continue
        source = open_checkpoint(model, checkpoint, options, cleanup)
        if isinstance(checkpoint, Mapping):
            source.name = f"checkpoint {number}"
        elif path and isinstance(checkpoint, SavedCheckpoint):
            source.name = names[path]
        elif path and path.name != names[path]:
            source.name = names[path] + source.name.removeprefix(path.name)
        opened.append(source)
    named, times = {}, Counter([FINAL])
    for source in sorted(opened, key=lambda source: training_order(source.name)) + as_given:
        times[source.name] += 1
        repeat = f" ({times[source.name]})" if times[source.name] > 1 else ""
        named[source.name + repeat] = source
    return {**named, FINAL: model}


def open_checkpoint(model: Source, checkpoint: Any, options: Options, cleanup: ExitStack) -> Source:
    checkpoint = _saved_with(model, checkpoint) or checkpoint
    with watching() as watched:
        if path := local_path(checkpoint):
            watch_files(path)
        source = _open_checkpoint(model, checkpoint, options, cleanup)
    if source is not checkpoint:
        source.provenance = _provenance(model, checkpoint, watched)
    return source


def _provenance(model: Source, checkpoint: Any, watched: list[Watched]) -> Provenance | None:
    if not model.provenance:
        return None
    if isinstance(checkpoint, SavedCheckpoint):  # the model's files cover it, unpacked or not
        elsewhere = (each for each in watched if not isinstance(each, WatchedFiles))
        return model.provenance.then(f"saved as {checkpoint.name}", *elsewhere)
    is_named = isinstance(checkpoint, str | os.PathLike | Revision)
    return model.provenance.then("checkpoint", *watched) if is_named else None


def _open_checkpoint(
    model: Source, checkpoint: Any, options: Options, cleanup: ExitStack
) -> Source:
    if isinstance(checkpoint, SavedCheckpoint):
        if checkpoint.name not in model.saved_checkpoints:
            hint = suggestion(checkpoint.name, model.saved_checkpoints)
            raise InputError(f"{model.name} holds no checkpoint '{checkpoint.name}'.{hint}")
        checkpoint = model.saved_checkpoints[checkpoint.name]
    if not (source := model.own_checkpoint(checkpoint)):
        opened = open_source(checkpoint, options, cleanup)
        source = model.own_checkpoint(opened) or opened  # an archive may lack its tokenizer
    if reason := model.differs_from(source):
        raise InputError(
            f"The checkpoint {source.name} belongs to another model: {reason}. "
            "Leave it out, or probe it by itself."
        )
    return source


def unused_checkpoints(saved: Collection[str], chosen: Collection[Any] = ()) -> list[Notice]:
    """A notice that checkpoints were `saved` with the model, for a user who has `chosen` none."""
    if chosen or not saved:
        return []
    names = sorted(saved, key=training_order)
    more = f" and {len(names) - LISTED:,} more" if len(names) > LISTED else ""
    text = (
        f"The model comes with checkpoints: {', '.join(names[:LISTED])}{more}. They are probed "
        f'only if you add --checkpoint {ALL} (in Python, checkpoints="{ALL}"), or one of them as '
        f"--checkpoint MODEL/{names[0]}."
    )
    return [Notice(UNUSED, text)]


def _expanded(model: Source, checkpoint: Any) -> list[Any]:
    is_all = isinstance(checkpoint, str) and checkpoint == ALL and not local_path(ALL)
    if not (is_all or (isinstance(checkpoint, SavedCheckpoint) and checkpoint.name == ALL)):
        return [_saved_with(model, checkpoint) or checkpoint]
    if not model.saved_checkpoints:
        raise InputError(
            f"{model.name} holds no checkpoints for '{ALL}' to stand for. Give the training run's "
            "folder as the model, or each checkpoint by its path."
        )
    return [SavedCheckpoint(name) for name in model.saved_checkpoints]


def _path_of(checkpoint: Any, model: Source) -> Path | None:
    if isinstance(checkpoint, SavedCheckpoint):
        return model.opened_from and model.opened_from / checkpoint.name
    return local_path(checkpoint)


def _saved_with(model: Source, checkpoint: Any) -> SavedCheckpoint | None:
    """For a path such as `run/checkpoint-500`, or `run.zip/checkpoint-500`."""
    path = local_path(checkpoint)
    if not (path and model.opened_from and model.opened_from in path.parents):
        return None
    name = path.relative_to(model.opened_from).as_posix()
    is_saved = name in model.saved_checkpoints or model.opened_from.is_file()
    return SavedCheckpoint(name) if is_saved else None
