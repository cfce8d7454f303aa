"""What every suite of tasks can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from probing_data.catalogue import Language
from probing_data.progress import Progress
from probing_data.task import Task


@dataclass(frozen=True)
class Suite(ABC):
    id: str
    summary: str
    credit: str

    @abstractmethod
    def offers(self) -> dict[str, list[str]]:
        """The ids of each language's tasks, by language code."""

    @abstractmethod
    def load(self, language: Language, tasks: Sequence[str], progress: Progress) -> list[Task]:
        """The tasks, made ready first if they are not."""

    def credit_for(self, language: str) -> str:
        """The source, credit and licence of the tasks of the language with this code."""
        return self.credit

    def is_ready(self, language: str, task: str) -> bool:
        """Whether the task loads with no network."""
        return True
