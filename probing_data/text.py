"""Reading the text files that people write or save from a spreadsheet."""

from pathlib import Path

from probing_data.errors import InputError

MAX_MB = 500


def read_text(path: Path) -> str:
    """The file's text, in whatever encoding it was saved, with line feeds as line ends."""
    import chardet

    not_text = InputError(f"{path.name} is not a text file. Save it as UTF-8 text.")
    try:
        if path.stat().st_size > MAX_MB * 1e6:
            raise InputError(f"{path.name} is larger than {MAX_MB} MB. Use a part of it.")
        content = path.read_bytes()
        encoding = chardet.detect(content, max_bytes=len(content) + 1)["encoding"]
        text = content.decode(encoding or "utf-8")
    except OSError as error:
        raise InputError(f"Could not read {path.name}: {error.strerror}.") from error
    except UnicodeError as error:
        raise not_text from error
    if "\0" in text:
        raise not_text
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
