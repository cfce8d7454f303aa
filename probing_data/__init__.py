"""Languages, tasks and suites: what there is to probe for, and where it comes from."""

from probing_data.build import build_tasks, require_tasks
from probing_data.catalogue import Language, TaskKind, find_language, languages, task_kind
from probing_data.errors import InputError
from probing_data.folders import write_tasks
from probing_data.own import read_own_tasks
from probing_data.selection import load_tasks
from probing_data.suites import SUITES
from probing_data.summary import TaskSummary, summarise
from probing_data.tables import ColumnQuestion, Columns
from probing_data.task import BuiltTasks, InputType, InSentence, LabelType, Split, Target, Task

__all__ = [
    "SUITES",
    "BuiltTasks",
    "ColumnQuestion",
    "Columns",
    "InSentence",
    "InputError",
    "InputType",
    "LabelType",
    "Language",
    "Split",
    "Target",
    "Task",
    "TaskKind",
    "TaskSummary",
    "build_tasks",
    "find_language",
    "languages",
    "load_tasks",
    "read_own_tasks",
    "require_tasks",
    "summarise",
    "task_kind",
    "write_tasks",
]
