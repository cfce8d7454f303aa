"""A coarse filter that lets a client send only the rows of a text vector file that can matter.

The client knows nothing of the lookup. It respells each key with a table of letters, which erases
every difference that the lookup can overlook, and keeps the row if the result is in a list. A row
that it drops leaves a stand-in of a few bytes, so that line numbers and counts stay as they were.
static/js/sift-worker.js is the page's twin of `Sieve.sift`.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from unicodedata import combining, normalize

LAST_CASED_LETTER = 0x2FA1D  # above it, no letter has a case or a decomposition
BLOCK_BYTES = 1 << 20
_FIRST_WORD = re.compile(rb"[^\x00- ][^ \t\n]*(?=[ \t])")


class UnsureError(Exception):
    """The file is not laid out as the sieve expects, so all of it must be sent."""


@dataclass(frozen=True)
class Sieve:
    letters: dict[str, str]  # a letter that is not here stands for itself
    words: list[str]
    head_bytes: int  # kept whole, because it decides the format; also the longest line
    stand_in: str = "\0\n"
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
    letters = _letters()
    table = str.maketrans(letters)
    wanted = {re.split("[ \t]", word)[0].translate(table) for word in words}
    alphabet = set("".join(wanted))
    useful = {letter: bare for letter, bare in letters.items() if alphabet.issuperset(bare)}
    return Sieve(useful, sorted(wanted), head_bytes)


def skeleton(text: str) -> str:
    """The text with no marks and no case, in any language's rules."""
    return _unmarked(_unmarked(text).casefold()).replace("ı", "i")


def _unmarked(text: str) -> str:
    return "".join(letter for letter in normalize("NFD", text) if not combining(letter))


@cache
def _letters() -> dict[str, str]:
    changing = filter(_may_change, map(chr, range(LAST_CASED_LETTER + 1)))
    return {letter: bare for letter in changing if (bare := skeleton(letter)) != letter}


def _may_change(letter: str) -> bool:
    return normalize("NFD", letter).casefold() != letter or letter == "ı" or combining(letter) > 0
