"""A study's request with an addition, and with a name for each model."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from linspector_web.jobs.job import Files
from linspector_web.runs.requests import OnModel
from linspector_web.runs.study import StudyRequest
from linspector_web.runs.study.check import CheckRequest
from linspector_web.runs.study.inputs import InLanguage, StudyModel
from probing.studies.checks.problems import Problems
from probing.studies.paths import LANGUAGE
from probing.studies.spec import ALL

Entry = TypeVar("Entry", bound=InLanguage)


def merged(request: CheckRequest, files: Files, problems: Problems) -> StudyRequest:
    """A model that comes again, by its name, brings the files that are gone."""
    study, new = request.study, request.new
    named = [replace(model, name=model.name or _name(model, files)) for model in new.models]
    for name, times in Counter(model.name for model in named).items():
        if times > 1:
            problems.append(f"{times} models are called {name}. Give each a name of its own.")
    models = {model.name: model for model in study.models} if request.addition else {}
    for model in named:
        earlier = models.get(model.name, model).by_language if model.by_language else ()
        models[model.name] = replace(model, by_language=_with(earlier, model.by_language))
    by_language = () if new.task_uploads else _with(study.tasks_by_language, new.tasks_by_language)
    languages = [*study.languages, *new.languages]
    if (by_language or new.task_uploads) and ALL in map(str.lower, languages):
        languages = [each for each in languages if each.lower() != ALL]
        languages += sorted(each.language for each in by_language)
        if not by_language:
            problems.append("With own tasks, all means the languages that have files. Name them.")
    return replace(
        study,
        models=tuple(models.values()),
        languages=tuple(dict.fromkeys(languages)),
        runs=(),
        task_uploads=new.task_uploads or study.task_uploads,
        tasks_by_language=by_language,
    )


def _with(earlier: Sequence[Entry], later: Sequence[Entry]) -> tuple[Entry, ...]:
    return tuple({each.language: each for each in (*earlier, *later)}.values())


def _name(model: StudyModel, files: Files) -> str:
    """A family's is that of its first file, as in cc.{language}.300.vec."""
    code = model.by_language[0].language if model.by_language else LANGUAGE
    title = OnModel(model=model.in_language(code)).title(files, {})
    return re.sub(rf"(?<![A-Za-z]){re.escape(code)}(?![A-Za-z])", LANGUAGE, title)
