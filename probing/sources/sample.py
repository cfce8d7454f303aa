"""What the start of a file tells, before the rest has been sent."""

import gzip
import re
from pathlib import Path

from probing.sources.formats import FILE_FORMATS, first_source
from probing.sources.io.archive import is_archive
from probing.sources.io.files import HEAD_BYTES, File
from probing.sources.static.keys import SAMPLE, WRAPPINGS
from probing.sources.static.source import StaticSource
from probing.sources.static.text import TextVectors
from probing.spec import Options
from probing_data.errors import InputError


def vectors_in(file: File) -> StaticSource | None:
    """The source, if the file's start shows it to be one table of static vectors."""
    try:
        if is_archive(file):
            return None
        source = first_source(FILE_FORMATS, "open_file", file, Options())
    except InputError:
        return None
    return source if isinstance(source, StaticSource) else None


def can_be_sifted(sample: Path) -> bool:
    """Whether a file's head, packed with gzip, is text whose lines each start with a bare word."""
    file = File(sample)
    if not isinstance(vectors_in(file), TextVectors) or file.head_is_whole:
        return False
    try:
        with gzip.open(sample) as packed:
            if packed.read(HEAD_BYTES) != file.head:  # there is a further encoding inside
                return False
    except (OSError, EOFError):
        return False
    lines = [line for line in file.head.decode(errors="replace").split("\n") if line.strip()]
    keys = [re.split("[ \t]", line, maxsplit=1)[0] for line in lines[:SAMPLE]]
    wrapped = sum(any(re.fullmatch(each.pattern, key) for each in WRAPPINGS) for key in keys)
    return 2 * wrapped < len(keys)
