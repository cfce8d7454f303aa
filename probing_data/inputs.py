"""The files that a user gave us, sorted by what they hold."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, starmap
from pathlib import Path

from probing_data.building.analysis import Entries
from probing_data.building.conllu import Sentence, is_conllu, read_conllu
from probing_data.building.unimorph_files import read_plain_unimorph, read_unimorph
from probing_data.errors import InputError
from probing_data.tables import Columns, Table, read_files
from probing_data.tables.files import MAX_FILES, NOT_DATA, as_task_table
from probing_data.text import Text

MAX_DEPTH = 3


@dataclass(frozen=True)
class Inputs:
    tables: dict[Path, Table] = field(default_factory=dict)
    unimorph: list[tuple[str, Entries]] = field(default_factory=list)  # with each file's name
    sentences: list[Sentence] = field(default_factory=list)


def read_inputs(
    paths: Iterable[Path],
    columns: Columns | None = None,
    to_table: Callable[[Table | Text, Columns], Table] = as_task_table,
) -> Inputs:
    inputs = Inputs()
    for path, file in chain.from_iterable(starmap(read_files, data_files(paths).items())):
        if isinstance(file, Text) and is_conllu(file.content):
            inputs.sentences.extend(read_conllu(file.name, file.content))
        elif (isinstance(file, Text) and (entries := read_plain_unimorph(file.content))) or (
            entries := read_unimorph(table := to_table(file, columns or Columns()))
        ):
            inputs.unimorph.append((file.name, entries))
        elif inputs.tables.setdefault(path, table) is not table:
            raise InputError(f"{table.name} is there both packed and unpacked. Keep one.")
    return inputs


def data_files(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file, and its name from the given folder down."""
    files: dict[Path, str] = {}
    for given in paths:
        top = Path(os.path.normpath(Path(given).expanduser().absolute()))
        empty = True
        try:
            for path in _walk(top, MAX_DEPTH):
                files[path] = path.name if path == top else path.relative_to(top).as_posix()
                empty = False
                if len(files) > MAX_FILES:
                    raise InputError(f"There are over {MAX_FILES:,} files. Give only the tasks.")
        except OSError as error:
            raise InputError(f"Could not read {top.name}: {error.strerror}.") from error
        if empty:
            raise InputError(
                f"The folder {top.name} holds no tasks. Put train.txt, dev.txt and test.txt "
                "in it, or a table, or a UniMorph or CoNLL-U file."
            )
    return files


def _walk(path: Path, depth: int) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif depth:
        for child in sorted(path.iterdir()):
            if not NOT_DATA.match(child.name):
                yield from _walk(child, depth - 1)
