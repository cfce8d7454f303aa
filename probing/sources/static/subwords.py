"""fastText's character n-grams, hashed for many words at once."""

from collections.abc import Sequence

import numpy as np

from probing.arrays import Indices

END_OF_SENTENCE = b"</s>"
_FNV_START, _FNV_PRIME = np.uint32(2166136261), np.uint32(16777619)


def ngram_buckets(
    words: Sequence[bytes],
    shortest: int,
    longest: int,
    buckets: int,
    whole: bytes | None = END_OF_SENTENCE,
) -> tuple[Indices, Indices]:
    """For each n-gram of each word: the word's position, and the n-gram's bucket.

    The word `whole` has no n-grams.
    """
    marked = [b"" if word == whole else b"<%b>" % word for word in words]
    text = np.frombuffer(b"".join(marked), dtype=np.int8)
    # fastText hashes bytes as signed, and so must we, or no word with an accent would match.
    signed = text.astype(np.uint32)
    starts = np.flatnonzero(text.view(np.uint8) & 0xC0 != 0x80)  # of the characters
    sizes = np.diff(starts, append=len(text))
    owners = np.repeat(np.arange(len(words)), list(map(len, marked)))[starts]
    is_last = np.diff(owners, append=-1) != 0
    is_edge = is_last | np.roll(is_last, 1)

    found_owners, found_buckets = [owners[:0]], [owners[:0]]
    at = np.arange(len(starts))  # the last character of each n-gram, as all of them grow
    hashes = np.full(len(starts), _FNV_START)
    for length in range(1, longest + 1):
        for byte in range(sizes[at].max(initial=0)):
            more = np.flatnonzero(sizes[at] > byte)
            hashes[more] = (hashes[more] ^ signed[starts[at[more]] + byte]) * _FNV_PRIME
        if length >= shortest:
            counts = ~is_edge[at] if length == 1 else slice(None)  # `<` alone is no n-gram
            found_owners.append(owners[at[counts]])
            found_buckets.append((hashes[counts] % buckets).astype(np.intp))
        growing = ~is_last[at]
        at, hashes = at[growing] + 1, hashes[growing]
        if not len(at):
            break
    return np.concatenate(found_owners), np.concatenate(found_buckets)
