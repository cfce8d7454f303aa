import subprocess
import sys

import pytest

from probing_data import SUITES, InputError, find_language, languages, task_kind
from probing_data.catalogue import any_language, in_task_order, task_kinds


@pytest.mark.parametrize("typed", ["de", "DE", "German", " gErMaN "])
def test_a_language_is_its_code_or_name(typed):
    assert find_language(typed).code == "de"


def test_an_unknown_language_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'German'"):
        find_language("Germna")


@pytest.mark.parametrize(
    ("typed", "code", "name"),
    [("TURKISH", "tr", "Turkish"), ("tr-TR", "tr", "Turkish"), (" Wolof ", "wolof", "Wolof")],
)
def test_own_tasks_may_have_any_language(typed, code, name):
    assert (any_language(typed).code, any_language(typed).name) == (code, name)


@pytest.mark.parametrize("typed", [" ", "x" * 61])
def test_a_language_needs_a_short_name(typed):
    with pytest.raises(InputError, match="code or name"):
        any_language(typed)


def test_everything_on_offer_is_described():
    codes = {language.code for language in languages()}
    for suite in SUITES.values():
        for code, tasks in suite.offers().items():
            assert code in codes
            assert all(task_kind(task).question for task in tasks)
            assert suite.credit_for(code)


def test_unknown_tasks_come_last_and_go_by_their_id():
    assert in_task_order(["b", "pos", "a", "case"]) == ["case", "pos", "a", "b"]
    assert "a" not in task_kinds()
    assert task_kind("a").name == "a"


def test_listing_imports_nothing_heavy():
    code = (
        "import sys, probing_data; [suite.offers() for suite in probing_data.SUITES.values()];"
        "print({'numpy', 'openpyxl', 'chardet', 'pooch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
