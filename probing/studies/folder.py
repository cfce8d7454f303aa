"""A study's folder: each run's report as it ends, and then the tables and figures."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from probing.exports import FORMS, Exportable, Form
from probing.store import key_of
from probing.studies.gather import RunResult
from probing.studies.paths import in_language
from probing.studies.plan import StudyPlan
from probing.studies.result import Study
from probing.studies.wording import some_of
from probing_data.errors import InputError
from probing_data.files import write_file
from probing_data.progress import Progress, silent

WRITTEN = ".written.json"  # what each file was made from, so that it is not made again
FIGURES = ("ranking.pdf", "heatmap.pdf", "heatmap-*.pdf", "layers-*.pdf", "transfer-*.pdf")
LONGEST_NAME = 60  # characters, which may take four bytes each


class StudyFolder:
    """A file that cannot be written stops nothing; `raise_problems` names it at the end."""

    def __init__(self, path: str | os.PathLike[str], plan: StudyPlan) -> None:
        self.path, self._models = Path(path).expanduser(), file_names(plan.models)
        self._problems: list[str] = []
        _check_apart_from_tasks(self.path, plan)
        _check_overwrites_nothing(self.path)
        try:
            (self.path / "reports").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from error
        if not os.access(self.path, os.W_OK):
            raise InputError(f"Cannot write to the folder {path}: it is read-only.")
        self._earlier, self._reports = self._written(), dict[str, list[str | None]]()
        self._note(self._earlier)  # from now on the folder is a study's

    def add(self, result: RunResult) -> None:
        (language,) = file_names([result.language]).values()
        name = f"reports/{self._models[result.model]}/{language}.json"
        if not isinstance(result.report, Exportable):
            self._remove(name)  # an earlier one would pass for this run's
        elif self._write(name, result.report.to_json):
            self._reports[name] = [None, self._state(name)]
            self._note(self._earlier | self._reports)  # the study may be stopped

    def finish(
        self, study: Study, forms: Mapping[str, Form] = FORMS, progress: Progress = silent
    ) -> None:
        """Write `study` in all these `forms`, and draw its figures."""
        files: dict[str, tuple[str | None, Callable[[], str | bytes]]] = {}
        whole, figures = key_of(study.to_json()), study.figures()
        for name, form in forms.items():
            files[_file_of(name, form)] = whole, partial(form.write, study)
        for name, file in file_names(figures).items():
            files[f"figures/{file}.pdf"] = key_of(figures[name]), partial(study.draw, "pdf", name)
        earlier, written = self._earlier, dict(self._reports)
        for number, (name, (key, make)) in enumerate(files.items()):
            progress(f"Writing the results: {name}", number / len(files))
            if earlier.get(name) == [key, self._state(name)] or self._write(name, make):
                written[name] = [key, self._state(name)]
        for path in (*self.path.glob("figures/*.pdf"), *self.path.glob("reports/*/*.json")):
            name = path.relative_to(self.path).as_posix()
            if name not in written and self._state(name) in earlier.get(name, ()):
                self._remove(name)  # ours, and of a study that this one has replaced
        self._note(written)

    def raise_problems(self) -> None:
        if self._problems:
            remedy = "Put that right and run the study again, which reuses its finished runs."
            raise InputError(" ".join([*list(dict.fromkeys(self._problems))[:3], remedy]))

    def _written(self) -> dict[str, list[str | None]]:
        with suppress(OSError, ValueError, TypeError, AttributeError):
            content = json.loads((self.path / WRITTEN).read_bytes())
            return {name: list(each) for name, each in content.items()}
        return {}

    def _note(self, written: Mapping[str, list[str | None]]) -> None:
        self._write(WRITTEN, partial(json.dumps, written))

    def _state(self, name: str) -> str:
        with suppress(OSError):
            return hashlib.sha256((self.path / name).read_bytes()).hexdigest()
        return "missing"

    def _write(self, name: str, make: Callable[[], str | bytes]) -> bool:
        try:
            (self.path / name).parent.mkdir(exist_ok=True)
            write_file(self.path / name, make())
        except OSError as error:
            self._problems.append(f"Cannot write {self.path / name}: {error.strerror}.")
            return False
        return True

    def _remove(self, name: str) -> None:
        with suppress(OSError):
            (self.path / name).unlink()
            (self.path / name).parent.rmdir()  # if that was its last file


def _file_of(name: str, form: Form) -> str:
    return "study.json" if name == "json" else form.file_name


def _check_overwrites_nothing(path: Path) -> None:
    """A paper's own folder has a references.bib too."""
    if any(path.glob(WRITTEN)) or (any(path.glob("study.json")) and any(path.glob("reports"))):
        return
    ours = [*(_file_of(*each) for each in FORMS.items()), "result.html"]
    ours += [f"figures/{each}" for each in FIGURES]
    if taken := [each.name for pattern in ours for each in path.glob(pattern)]:
        raise InputError(
            f"{path} is no study's folder, and the study would overwrite its {some_of(taken)}. "
            f"Give it a folder of its own, such as {path / 'study'}."
        )


def _check_apart_from_tasks(path: Path, plan: StudyPlan) -> None:
    for language in plan.languages:
        for tasks in (in_language(each, language.code) for each in plan.spec.own_files):
            if path.resolve().is_relative_to(Path(tasks).expanduser().resolve()):
                raise InputError(
                    f"The study's files in {path} would be read as tasks of {tasks} next time. "
                    "Give it a folder outside that one."
                )


def file_names(names: Iterable[str]) -> dict[str, str]:
    """A safe one for each, which differs from the others also where letter case does not count."""
    safe = {name: re.sub(r"[^\w.+-]+", "-", name)[:LONGEST_NAME].strip(".-") for name in names}
    times = Counter(each.casefold() for each in safe.values())
    return {
        name: each
        if each and times[each.casefold()] == 1
        else f"{each}_{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"
        for name, each in safe.items()
    }
