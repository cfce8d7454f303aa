"""Which languages a study has, and which tasks in each. Problems are collected, not raised."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from glob import escape, iglob
from pathlib import Path

from probing.studies.spec import ALL, LANGUAGE, StudySpec, in_language, is_here, varies_by_language
from probing_data import Language, load_tasks
from probing_data.catalogue import any_language, find_language, in_task_order
from probing_data.errors import InputError, not_found, suggestion
from probing_data.progress import Progress
from probing_data.selection import choose_tasks, spellings
from probing_data.suites import find_suite


class Problems(list[str]):
    @contextmanager
    def noting(self, place: str = "") -> Iterator[None]:
        """Bad input ends the block, and the checks after it go on."""
        try:
            yield
        except InputError as error:
            self.append(f"{place}: {error}" if place else str(error))

    def raise_any(self) -> None:
        distinct = list(dict.fromkeys(self))
        if len(distinct) > 1:
            lines = (f"- {problem}" for problem in distinct)
            raise InputError("\n".join([f"The study has {len(distinct)} problems:", *lines]))
        if distinct:
            raise InputError(distinct[0])


@dataclass(frozen=True)
class Offer:
    """The ids of a language's tasks."""

    own: list[str] = field(default_factory=list)
    of_suite: list[str] = field(default_factory=list)

    @property
    def all(self) -> list[str]:
        return in_task_order({*self.own, *self.of_suite})


def choose_languages(spec: StudySpec, problems: Problems) -> list[Language]:
    found: list[Language] = []
    if not spec.languages:
        problems.append("Give the study's languages, such as --language de fr, or --language all.")
    for typed in spec.languages:
        with problems.noting():
            codes = _all_languages(spec) if typed.lower() == ALL else [typed]
            found += map(any_language if spec.shared.task_dirs else find_language, codes)
    return list(dict.fromkeys(found))


def _all_languages(spec: StudySpec) -> list[str]:
    """Those of the suite, or those for which there are own tasks."""
    if not spec.shared.task_dirs:
        suite = find_suite(spec.shared.suite)
        if not suite.offers():
            raise InputError(f"The {suite.id} suite has no languages here. Choose another.")
        return list(suite.offers())
    codes = set()
    for given in filter(varies_by_language, spec.shared.task_dirs):
        path = os.path.normpath(os.path.expanduser(given))  # noqa: PTH111
        pattern = "([a-z]{2,3}(?:[-_][A-Za-z]+)?)".join(map(re.escape, path.split(LANGUAGE)))
        paths = iglob(escape(path).replace(LANGUAGE, "*"))  # noqa: PTH207
        codes |= {match[1] for each in paths if (match := re.fullmatch(pattern, each))}
    if not codes:
        raise InputError(
            f"With own tasks, all means the codes for which a --task-dir with {LANGUAGE} in it "
            "exists, and there is none. Check the path, or name the languages."
        )
    return sorted(codes)


def choose_offers(
    spec: StudySpec, languages: list[Language], problems: Problems, progress: Progress
) -> dict[Language, Offer]:
    """Each language's part of what was asked for, by the rules of `load_tasks`."""
    offers, typed = {}, spec.shared.tasks
    for number, language in enumerate(languages):
        progress(f"Checking the tasks: {language.name}", number / len(languages))
        own_place = language.name if any(map(varies_by_language, spec.shared.task_dirs)) else ""
        with problems.noting(own_place):
            offers[language] = _offer(spec, language)
    own = spellings({task for offer in offers.values() for task in offer.own})
    known = spellings({task for offer in offers.values() for task in offer.all})
    if offers and len(offers) == len(languages):
        ids = in_task_order(set(known.values()))
        problems += [
            f"None of the languages has a task '{name}'.{suggestion(name, ids)} "
            f"They have: {', '.join(ids)}."
            for name in typed
            if name.lower() not in known
        ]
    named = {known[name.lower()] for name in typed if name.lower() in known}
    all_own = named.isdisjoint(own.values())
    whole_suite = not (typed or spec.shared.task_dirs)
    return {
        language: Offer(
            [task for task in offer.own if all_own or task in named],
            [it for it in offer.of_suite if whole_suite or (it in named and it not in offer.own)],
        )
        for language, offer in offers.items()
    }


def _offer(spec: StudySpec, language: Language) -> Offer:
    shared = spec.shared
    suite = find_suite(shared.suite)
    if not shared.task_dirs:
        return Offer([], choose_tasks(suite, language, None))
    folders = [Path(in_language(each, language.code)).expanduser() for each in shared.task_dirs]
    for folder in folders:
        if not is_here(folder):
            raise InputError(not_found(folder))
    _, own = load_tasks(language.code, task_dirs=folders, columns=shared, seed=shared.seed)
    return Offer([task.id for task in own], suite.offers().get(language.code, []))
