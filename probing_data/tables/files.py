"""From a path to tables. A file's content decides its format, never its name."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from probing_data.errors import InputError
from probing_data.tables.columns import Columns
from probing_data.tables.delimited import parse_labelled_lines, parse_table
from probing_data.tables.roles import header_names
from probing_data.tables.table import Table, are_sentences, repeats
from probing_data.tables.typed import JSON_START, parse_json, read_parquet, read_workbook
from probing_data.text import Text, check_size, decode, read_bytes

MAX_FILES = 1000
# What lies beside data: hidden and lock files, and its documentation.
NOT_DATA = re.compile(
    r"(\.|~\$|__MACOSX$|(readme|licen[cs]e)(\.\w+)?$|(thumbs\.db|desktop\.ini)$|.*\.(md|toml)$)",
    re.IGNORECASE,
)
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_PACKED_SUFFIX = re.compile(r"(?<=.)\.(gz|bz2|xz|zst|zip)$", re.IGNORECASE)


def read_files(path: Path, name: str) -> Iterator[tuple[Path, Table | Text]]:
    """The file, or each file of a zip, with the path that it would have if unpacked.

    Plain text stays text, because it need not be a table. Messages call the file `name`.
    """
    contents = [(Path(), read_bytes(path))]
    if contents[0][1].startswith(b"PK\3\4"):
        contents = _unzip(name, contents[0][1]) or contents
    unpacked = path.with_name(_PACKED_SUFFIX.sub("", path.name))
    while contents:  # popped, so that the bytes are not held beside the text
        member = contents[0][0]
        yield unpacked / member, _load(Path(name, member).as_posix(), contents.pop(0)[1])


def read_one(path: Path) -> Table | Text:
    (_, first), *others = read_files(path, path.name)
    if others:
        raise InputError(f"{path.name} holds {len(others) + 1} files. Unpack it, and give one.")
    return first


def read_table(path: Path) -> Table:
    return as_table(read_one(path))


def read_corpus_table(path: Path, columns: Columns) -> Table:
    """A corpus may also be lines that start with their label."""
    file, names = read_one(path), header_names(columns, is_corpus=True)
    lines = isinstance(file, Text) and parse_labelled_lines(file, names, columns.fine_labels)
    return lines or as_table(file)


def as_task_table(file: Table | Text, columns: Columns) -> Table:
    """As a corpus may, a task on sentences may start each line with its label."""
    if isinstance(file, Text) and "\t" not in file.content[:10_000] and not columns.chosen:
        lines = file.content[:50_000].split("\n")
        cut = [cells for line in lines if len(cells := line.split(maxsplit=1)) > 1]
        if cut and repeats([label for label, _ in cut], 5) and are_sentences([s for _, s in cut]):
            names = header_names(columns, is_corpus=True)
            return parse_labelled_lines(file, names, columns.fine_labels) or as_table(file)
    return as_table(file)


def as_table(file: Table | Text) -> Table:
    return parse_table(*file) if isinstance(file, Text) else file


def _load(name: str, content: bytes) -> Table | Text:
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return read_workbook(name, content)
    if content.startswith(b"PAR1\x15"):
        return read_parquet(name, content)
    text = decode(name, content)
    del content
    return parse_json(text) if JSON_START.match(text.content) else text


def _unzip(name: str, content: bytes) -> list[tuple[Path, bytes]]:
    """Nothing for a workbook, which is a zip too."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(name, sum(member.file_size for member in archive.infolist()))
            if _WORKBOOK_PARTS & set(archive.namelist()):
                return []
            files = sorted(each for each in archive.namelist() if not each.endswith("/"))
            data = [each for each in files if not any(map(NOT_DATA.match, Path(each).parts))]
            if not 0 < len(data) <= MAX_FILES:
                raise InputError(f"{name} holds {len(data):,} data files, not 1 to {MAX_FILES:,}.")
            return [(Path(each.lstrip("/")), archive.read(each)) for each in data]
    except InputError:
        raise
    except Exception as error:  # each method of compression has errors of its own
        raise InputError(
            f"{name} is a zip file that is damaged, cut short or locked. Get a new copy."
        ) from error
