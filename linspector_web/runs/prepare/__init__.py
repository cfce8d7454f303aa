from dataclasses import dataclass

from linspector_web.runs.requests import ForUnits, OnSuite


@dataclass(frozen=True, kw_only=True)
class PrepareRequest(OnSuite):
    """Download a language's tasks, so that a probe cannot fail for the lack of them."""

    use: ForUnits = None

    def check(self) -> None:
        self.check_suite()


REQUEST = PrepareRequest
