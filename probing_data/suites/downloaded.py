"""The suites of the LINSPECTOR paper. They have no licence, so we fetch and never ship them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from probing_data.catalogue import Language, in_task_order, read_catalogue
from probing_data.download import RemoteFile
from probing_data.progress import Progress
from probing_data.rows import parse_task
from probing_data.suites.base import Suite
from probing_data.task import SPLITS, InputType, Task, word_input_type

PARALLEL_DOWNLOADS = 6


@cache
def _index(suite: str) -> dict[str, dict[str, dict[str, RemoteFile]]]:
    index: dict[str, dict[str, dict[str, RemoteFile]]] = {}
    for row in read_catalogue(suite):
        splits = index.setdefault(row["language"], {}).setdefault(row["task"], {})
        splits[row["split"]] = RemoteFile(row["path"], int(row["bytes"]), row["sha256"])
    return index


class DownloadedSuite(Suite):
    def offers(self) -> dict[str, list[str]]:
        return {language: in_task_order(tasks) for language, tasks in _index(self.id).items()}

    def is_ready(self, language: str, task: str) -> bool:
        return all(file.is_cached() for file in self._files(language, task))

    def load(self, language: Language, tasks: Sequence[str], progress: Progress) -> list[Task]:
        files = [file for task in tasks for file in self._files(language.code, task)]
        _download([file for file in files if not file.is_cached()], language, progress)
        return [
            parse_task(
                task,
                self.id,
                [file.read().decode() for file in self._files(language.code, task)],
                InputType.WORD_IN_SENTENCE if self.id == "contextual" else word_input_type(task),
            )
            for task in tasks
        ]

    def _files(self, language: str, task: str) -> list[RemoteFile]:
        return [_index(self.id)[language][task][split] for split in SPLITS]


def _download(files: list[RemoteFile], language: Language, progress: Progress) -> None:
    if not files:
        return
    done, total = 0, sum(file.size for file in files)
    step = f"Downloading the {language.name} tasks ({total / 1e6:.1f} MB)"
    progress(step, 0)
    with ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool:
        # The first failure leaves the loop, which cancels the files that have not started.
        for file, _ in zip(files, pool.map(RemoteFile.download, files), strict=True):
            done += file.size
            progress(step, done / total)
