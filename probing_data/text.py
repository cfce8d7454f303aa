"""Reading the text files that people write or save from a spreadsheet, compressed or not."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from probing_data.errors import InputError

MAX_MB = 500


class Text(NamedTuple):
    name: str
    content: str  # with line feeds as line ends
    encoding: str = "utf-8"


def read_text(path: Path) -> str:
    """The file's text, in whatever encoding it was saved."""
    return decode(path.name, read_bytes(path)).content


def read_bytes(path: Path) -> bytes:
    from probing_data.compression import DECODING_ERRORS, unwrapped

    try:
        check_size(path.name, path.stat().st_size)
        with ExitStack() as cleanup:
            stream = unwrapped(cleanup.enter_context(path.open("rb")), cleanup)
            content = bytearray()
            while block := stream.read(1 << 20):
                content += block
                check_size(path.name, len(content))
    except (OSError, EOFError, *DECODING_ERRORS) as error:
        why = getattr(error, "strerror", None) or "it is damaged or cut short. Get a new copy"
        raise InputError(f"Could not read {path.name}: {why}.") from error
    return bytes(content)


def check_size(name: str, size: int) -> None:
    if size > MAX_MB * 1e6:
        raise InputError(f"{name} is larger than {MAX_MB} MB, unpacked. Use a part of it.")


def decode(name: str, content: bytes) -> Text:
    import chardet

    not_text = InputError(f"{name} is not a text file. Save it as UTF-8 text.")
    encoding = chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise not_text from error
    if "\0" in text:
        raise not_text
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Text(name, text, encoding)
