"""A model's checkpoints, checked and put in the order of training."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from probing.options import Options
from probing.report import FINAL
from probing.sources import open_source
from probing.sources.base import Source
from probing_data.errors import InputError


def open_checkpoints(
    model: Source, checkpoints: Iterable[Any], options: Options, cleanup: ExitStack
) -> dict[str, Source]:
    """Each checkpoint by its name, epoch 2 before epoch 10, and the model itself last."""
    sources = [open_checkpoint(model, checkpoint, options, cleanup) for checkpoint in checkpoints]
    named, times = {}, Counter([FINAL])
    for source in sorted(sources, key=lambda source: _natural(source.name)):
        times[source.name] += 1
        repeat = f" ({times[source.name]})" if times[source.name] > 1 else ""
        named[source.name + repeat] = source
    return {**named, FINAL: model}


def open_checkpoint(model: Source, checkpoint: Any, options: Options, cleanup: ExitStack) -> Source:
    if not (source := model.own_checkpoint(checkpoint)):
        opened = open_source(checkpoint, options, cleanup)
        source = model.own_checkpoint(opened) or opened  # an archive may lack its tokenizer
    if reason := model.differs_from(source):
        raise InputError(
            f"The checkpoint {source.name} belongs to another model: {reason}. "
            "Leave it out, or probe it by itself."
        )
    return source


def _natural(name: str) -> list[int | str]:
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d+)", name))]
