"""Languages, tasks and suites: what there is to probe for, and where it comes from."""

from probing_data.catalogue import Language, TaskKind, find_language, task_kind
from probing_data.errors import InputError
from probing_data.selection import load_tasks
from probing_data.task import InSentence, Split, Target, Task

__all__ = [
    "InSentence",
    "InputError",
    "Language",
    "Split",
    "Target",
    "Task",
    "TaskKind",
    "find_language",
    "load_tasks",
    "task_kind",
]
