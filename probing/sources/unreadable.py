"""Saying what a file is when no reader takes it."""

import re

from probing.sources.files import File
from probing_data.errors import InputError

EXPECTED = (
    "Expected word vectors as word2vec, fastText or GloVe write them: "
    "on each line a word, then its numbers."
)
# The start of a file, what that makes it, and the remedy.
SIGNATURES = (
    (rb"(\xef\xbb\xbf)?\s*\Z", "is empty", "Export or download the vectors again."),
    (rb"%PDF-", "is a PDF document", EXPECTED),
    (
        rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|\?xml)",
        "is a web page",
        "The download probably saved an error page; download the file again.",
    ),
    (
        rb"version https://git-lfs",
        "is a Git LFS pointer, not the file itself",
        "Run `git lfs pull` and use the file that it fetches.",
    ),
)


def refusal(file: File) -> InputError:
    for signature, what, remedy in SIGNATURES:
        if re.match(signature, file.head):
            return InputError(f"{file.name} {what}. {remedy}")
    return InputError(f"{file.name} is in no format that Linspector reads. {EXPECTED}")
