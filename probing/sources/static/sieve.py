"""A coarse filter that lets a client send only the rows of a text vector file that can matter.

The client knows nothing of the lookup. It respells each key with a table of letters, which erases
every difference that the lookup can overlook, and keeps the row if the result is in a list. A row
that it drops leaves a stand-in of a few bytes, so that line numbers and counts stay as they were.
static/js/sift-worker.js is the page's twin of `Sieve.sift`.

The client sends the result as gzip, and ends it with empty members whose comments hold the whole
file's checksums. So the model keeps its fingerprint, and no reader sees a byte more.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from probing.sources.io.checksum import Checksum
from probing.sources.io.files import File, reading
from probing_data.spelling import skeletons

BLOCK_BYTES = 1 << 20
MAX_TRAILER_BYTES = 8 << 20  # enough for a file of 1 TB
COMMENT_DIGITS = 8192  # a decompressor needs a member's whole header in its buffer
_TRAILER_START = b"\x1f\x8b\x08\x10\0\0\0\0\0\xffsifted from "
_TRAILER_END = b"\0\x03" + bytes(9)
_FIRST_WORD = re.compile(rb"[^\x00- ][^ \t\n]*(?=[ \t])")


class UnsureError(Exception):
    """The file is not laid out as the sieve expects, so all of it must be sent."""


@dataclass(frozen=True)
class Sieve:
    letters: dict[str, str]  # a letter that is not here stands for itself
    words: list[str]
    head_bytes: int  # kept whole, because it decides the format; also the longest line
    stand_in: str = "\x01\n"  # not NUL, which a database cannot store
    accented_stand_in: str = "\uffff\n"  # the reader counts the keys that are not ASCII

    def sift(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        """The file's content without the rows that cannot matter. Its last row is always kept."""
        letters, words = str.maketrans(self.letters), set(self.words)
        plain, accented = self.stand_in.encode(), self.accented_stand_in.encode()

        def sifted(line: bytes) -> bytes:
            if len(line) > self.head_bytes:
                raise UnsureError
            if not (start := _FIRST_WORD.match(line)):
                return line
            key = start[0].decode(errors="replace")
            if key.translate(letters) in words or "\ufffd" in key:
                return line
            return plain if key.isascii() else accented

        head = read(self.head_bytes)
        rest, in_head = head[head.rfind(b"\n") + 1 :], True
        yield head[: len(head) - len(rest)]
        while block := read(BLOCK_BYTES):
            lines = io.BytesIO(rest + block).readlines()
            last = len(lines) - 1
            while last and lines[last].isspace():
                last -= 1
            if len(rest := b"".join(lines[last:])) > 2 * self.head_bytes:
                raise UnsureError
            if in_head and last:
                yield lines[0]
            yield b"".join(map(sifted, lines[int(in_head) : last]))
            in_head &= not last
        yield rest


def make_sieve(words: Iterable[str], head_bytes: int) -> Sieve:
    letters = skeletons()
    table = str.maketrans(letters)
    needed = {re.split("[ \t]", word)[0].translate(table) for word in words}
    alphabet = set("".join(needed))
    useful = {letter: bare for letter, bare in letters.items() if alphabet.issuperset(bare)}
    return Sieve(useful, sorted(needed), head_bytes)


def trailer(whole: Checksum) -> bytes:
    """What follows the packed rows of a sifted file."""
    digits = whole.crcs().hex().encode()
    comments = (digits[at : at + COMMENT_DIGITS] for at in range(0, len(digits), COMMENT_DIGITS))
    return b"".join(_TRAILER_START + comment + _TRAILER_END for comment in comments)


def crcs_before_sifting(file: File) -> bytes | None:
    """The checksums in the file's `trailer`, if it has one."""
    if file.path is None:
        return None
    with reading(file.name), file.path.open("rb") as stored:
        stored.seek(max(0, file.size - MAX_TRAILER_BYTES))
        tail = stored.read()
    if not tail.endswith(_TRAILER_END):
        return None
    comments = re.findall(rb"%b((?:[0-9a-f]{8})+)%b" % (_TRAILER_START, _TRAILER_END), tail)
    return bytes.fromhex(b"".join(comments).decode()) or None
