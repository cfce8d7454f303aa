"""What the task browser shows: one language's tasks in one suite."""

import time
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from django.http import Http404

from probing_data import InputError, Language, find_language, summarise, task_kind
from probing_data.catalogue import languages
from probing_data.progress import silent
from probing_data.suites import SUITES


def context(code: str, suite_id: str | None) -> dict[str, Any]:
    try:
        language = find_language(code)
    except InputError:
        raise Http404 from None
    suites = [suite for suite in SUITES.values() if language.code in suite.offers()]
    if not suites:
        raise Http404
    suite = next((each for each in suites if each.id == suite_id), suites[0])
    offered = suite.offers()[language.code]
    ready = all(suite.is_ready(language.code, task) for task in offered)
    age = int(time.time() // 10) if suite.id == "local" else 0  # only an operator's tasks change
    kinds = [asdict(task_kind(task)) for task in offered]
    return {
        "languages": languages(),
        "language": language,
        "suites": suites,
        "suite": suite,
        "credit": suite.credit_for(language.code),
        "ready": ready,
        "tasks": _summaries(suite.id, language, tuple(offered), age) if ready else kinds,
    }


@lru_cache(maxsize=256)
def _summaries(suite: str, language: Language, tasks: tuple[str, ...], age: int) -> list[Any]:
    """`age` is a part of the cache's key."""
    return [asdict(summarise(task)) for task in SUITES[suite].load(language, tasks, silent)]
