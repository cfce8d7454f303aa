"""The table of suites."""

from probing_data.errors import InputError
from probing_data.suites.base import Suite
from probing_data.suites.downloaded import DownloadedSuite

DEFAULT_SUITE = "published"

_AUTHORS = "Gözde Gül Şahin, Clara Vania, Ilia Kuznetsov and Iryna Gurevych"
SUITES: dict[str, Suite] = {
    suite.id: suite
    for suite in (
        DownloadedSuite(
            "published",
            "Single words, as in the LINSPECTOR paper. Downloaded on first use.",
            f"{_AUTHORS}, from UniMorph",
        ),
        DownloadedSuite(
            "contextual",
            "Words inside their sentences. Downloaded on first use.",
            f"{_AUTHORS}, from Universal Dependencies",
        ),
    )
}


def find_suite(typed: str) -> Suite:
    if suite := SUITES.get(typed.strip().lower()):
        return suite
    raise InputError(f"Unknown suite '{typed}'. Choose one of: {', '.join(SUITES)}.")
