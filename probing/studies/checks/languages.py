"""Which languages a study has."""

import os
import re
from glob import escape, iglob

from probing.minimal_pairs.spec import PairsSpec
from probing.studies.checks.problems import Problems
from probing.studies.paths import LANGUAGE, varies_by_language
from probing.studies.spec import ALL, StudySpec
from probing_data import Language
from probing_data.catalogue import any_language, find_language
from probing_data.errors import InputError
from probing_data.suites import find_suite


def choose_languages(spec: StudySpec, problems: Problems) -> list[Language]:
    found: list[Language] = []
    only_blimp = spec.is_of_pairs and not spec.own_files
    if not (spec.languages or only_blimp):
        problems.append("Give the study's languages, such as --language de fr, or --language all.")
    for typed in spec.languages or [ALL] * only_blimp:
        with problems.noting():
            codes = _all_languages(spec) if typed.lower() == ALL else [typed]
            found += map(any_language if spec.own_files else find_language, codes)
    return list(dict.fromkeys(found))


def _all_languages(spec: StudySpec) -> list[str]:
    """Those of the suite, or those for which there are own tasks."""
    if not spec.own_files:
        if isinstance(spec.shared, PairsSpec):
            return ["en"]
        suite = find_suite(spec.shared.suite)
        if not suite.offers():
            raise InputError(f"The {suite.id} suite has no languages here. Choose another.")
        return list(suite.offers())
    codes = set()
    for given in filter(varies_by_language, spec.own_files):
        path = os.path.normpath(os.path.expanduser(given))  # noqa: PTH111
        pattern = "([a-z]{2,3}(?:[-_][A-Za-z]+)?)".join(map(re.escape, path.split(LANGUAGE)))
        paths = iglob(escape(path).replace(LANGUAGE, "*"))  # noqa: PTH207
        codes |= {match[1] for each in paths if (match := re.fullmatch(pattern, each))}
    if not codes:
        raise InputError(
            f"With own tasks, all means the codes for which their path with {LANGUAGE} in it "
            "exists, and there is none. Check the path, or name the languages."
        )
    return sorted(codes)
