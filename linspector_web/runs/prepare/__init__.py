from dataclasses import dataclass

from linspector_web.runs.requests import OnSuite


@dataclass(frozen=True, kw_only=True)
class PrepareRequest(OnSuite):
    """Download a language's tasks, so that a probe cannot fail for the lack of them."""

    def check(self) -> None:
        self.check_suite()


REQUEST = PrepareRequest
