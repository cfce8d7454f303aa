"""A table's keys as the lookup needs them: without the wrapping that all of them share."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from probing.arrays import Flags, Indices
from probing.schema import LookupSummary, Notice
from probing.sources.static.lookup import NO_WORD, Lookup
from probing_data.errors import InputError
from probing_data.remedies import Remedy

SAMPLE = 100
MOST = 0.8  # of the sample; a few keys, such as `</s>`, are never wrapped
UNDECODED = "\ufffd"
_ASCII_IN_KEYS = bytes(range(128)).replace(b"\n", b"")


@dataclass(frozen=True)
class Wrapping:
    pattern: str  # has the group `word`, and may have `language`
    notice: str | None = None


WRAPPINGS = (
    Wrapping(r'"(?P<word>.*)"'),  # as R writes every word
    Wrapping(
        r"(?:/c/)?(?P<language>[a-z]{2,3})[/:](?P<word>.+)",
        "start with a language code. Only those of the chosen language were used.",
    ),
    Wrapping(
        r"(?P<word>.+)[_|][A-Z][A-Z$]{0,7}",
        "end in a tag, which was ignored. A word with several tags got its first row.",
    ),
)


class Keys:
    """One pass over a table's keys. A reader shows each once, to `select` or `shortlist`."""

    def __init__(self, name: str, lookup: Lookup) -> None:
        self._name = name
        self._lookup = lookup
        self._wrapping: Wrapping | None = None
        self._is_sampled = False
        self.counts: Counter[str] = Counter()  # of the keys that are `accented`, and `undecoded`

    def select(self, keys: Sequence[str]) -> list[int]:
        """The positions of the keys that may matter. One with spaces may end at the first."""
        self._note(keys)
        return self._lookup.select(self._words(keys))

    def shortlist(self, text: str) -> list[int]:
        """In place of `select`, for keys that are one a line. It may give a few more."""
        if self._wrapping or not self._is_sampled or UNDECODED in text:
            return self.select(text.split("\n"))
        if not text.isascii():
            self.counts["accented"] += len(text.encode().translate(None, _ASCII_IN_KEYS).split())
        return self._lookup.shortlist(text)

    def offer(self, keys: Sequence[str], take: Callable[[int], bool]) -> None:
        """For keys of a `shortlist`; see `Lookup.offer`."""
        self._lookup.offer(self._words(keys), take)

    def matters(self, key: str) -> bool:
        """For a key that `select` saw only the start of."""
        return bool(self._lookup.select(self._words([key])))

    def take_counts(self) -> Counter[str]:
        """Those since the last call, for a reader that adds up what several processes saw."""
        counts, self.counts = self.counts, Counter()
        return counts

    def resolve(
        self, keys: Sequence[str], known: Flags | None = None
    ) -> tuple[Indices, LookupSummary]:
        return self._lookup.resolve(self._words(keys), known)

    def unknown_words(self, keys: Sequence[str]) -> list[str]:
        positions, _ = self.resolve(keys)
        return [word for word, at in zip(self._lookup.words, positions, strict=True) if at < 0]

    def notices(self) -> list[Notice]:
        """What the user must know about the keys, once all are seen."""
        notices = []
        if self._wrapping and self._wrapping.notice:
            text = f"The keys of {self._name} {self._wrapping.notice}"
            notices.append(Notice("wrapped-keys", text))
        accented, undecoded = self.counts["accented"], self.counts["undecoded"]
        # word2vec cuts long words inside a letter, so a few such keys are normal.
        if 20 * undecoded > accented:
            text = f"{undecoded:,} of the keys of {self._name} cannot be read as UTF-8"
            legacy = undecoded > max(accented - undecoded, 2)
            if legacy and not all(map(str.isascii, self._lookup.words)):
                raise InputError(
                    f"{text}. They are in an older encoding, which the file does not name. Convert "
                    "the words to UTF-8; for Latin-1 text, with `iconv -f latin1 -t utf-8`."
                )
            notices.append(Notice("key-encoding", f"{text}, and match no word."))
        return notices

    def _note(self, keys: Sequence[str]) -> None:
        if not self._is_sampled:
            self._wrapping = self._find_wrapping(keys[:SAMPLE])
            self._is_sampled = bool(keys)
        if not (joined := "".join(keys)).isascii():
            self.counts["accented"] += len(keys) - sum(map(str.isascii, keys))
        if UNDECODED in joined:
            self.counts["undecoded"] += sum(UNDECODED in key for key in keys)

    def _find_wrapping(self, sample: Sequence[str]) -> Wrapping | None:
        for wrapping in WRAPPINGS:
            wrapped = sum(bool(re.fullmatch(wrapping.pattern, key)) for key in sample)
            if sample and wrapped >= MOST * len(sample):
                if "<language>" in wrapping.pattern and not self._lookup.language:
                    raise InputError(
                        f"The keys of {self._name} start with a language code. "
                        f"{Remedy.CHOOSE_LANGUAGE}."
                    )
                return wrapping
        return None

    def _words(self, keys: Sequence[str]) -> Sequence[str]:
        if not self._wrapping:
            return keys
        pattern = re.compile(self._wrapping.pattern)
        by_language, language = "language" in pattern.groupindex, self._lookup.language
        words = list(keys)
        for position, match in enumerate(map(pattern.fullmatch, keys)):
            if match:
                foreign = by_language and match["language"] != language
                words[position] = NO_WORD if foreign else match["word"]
        return words
