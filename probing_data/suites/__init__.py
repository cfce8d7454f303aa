"""The table of suites."""

from probing_data.errors import InputError
from probing_data.suites.base import Suite
from probing_data.suites.bundled import BundledSuite
from probing_data.suites.downloaded import DownloadedSuite
from probing_data.suites.local import LocalSuite

DEFAULT_SUITE = "published"

_AUTHORS = "Gözde Gül Şahin, Clara Vania, Ilia Kuznetsov and Iryna Gurevych"
_NO_LICENCE = "Published at github.com/UKPLab/linspector, with no licence stated."
SUITES: dict[str, Suite] = {
    suite.id: suite
    for suite in (
        DownloadedSuite(
            "published",
            "Single words, as in the LINSPECTOR paper. Downloaded on first use.",
            f"{_AUTHORS}, from UniMorph. {_NO_LICENCE}",
        ),
        DownloadedSuite(
            "contextual",
            "Words inside their sentences. Downloaded on first use.",
            f"{_AUTHORS}, from Universal Dependencies. {_NO_LICENCE}",
        ),
        BundledSuite(
            "bundled",
            "Frequent words, from open lexicons that come with Linspector. Needs no network.",
            "Built from openly licensed lexicons; each language names its own.",
        ),
        LocalSuite(
            "local",
            "Tasks that the operator of this installation added.",
            "Added by the operator of this installation.",
        ),
    )
}


def find_suite(typed: str) -> Suite:
    if suite := SUITES.get(typed.strip().lower()):
        return suite
    raise InputError(f"Unknown suite '{typed}'. Choose one of: {', '.join(SUITES)}.")
