"""No message that the site can show names a flag or a variable but through a `Remedy`."""

import ast
import re

from probing_data.remedies import Remedy, in_page
from tests.conftest import ROOT

OF_THE_COMMAND = re.compile(r"(?<![\w-])--[a-z]{2}|HF_TOKEN|DATA_MIRROR|`linspector ")
READ_BY_JOBS = ("probing_data", "probing/sources", "probing/pipeline", "probing/units")
NOT_IN_A_PAGE = {
    "probing_data/remedies.py",
    "probing_data/tables/columns.py",  # the page asks a `ColumnQuestion` with menus
    "probing_data/tables/words.py",  # these two are for `linspector embed`
    "probing_data/tables/sentences.py",
    "probing/pipeline/checkpoints.py",  # the page offers the checkpoints instead
}


def texts_in(path):
    """Its strings, less docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant)]
    return [node.value for node in constants if node not in docstrings and type(node.value) is str]


def test_flags_and_variables_are_named_only_by_remedies():
    paths = [path for folder in READ_BY_JOBS for path in (ROOT / folder).rglob("*.py")]
    found = [
        (name, text)
        for path in paths
        if (name := path.relative_to(ROOT).as_posix()) not in NOT_IN_A_PAGE
        for text in texts_in(path)
        if OF_THE_COMMAND.search(text) and " " in text
    ]
    assert not found


def test_each_remedy_is_reworded_whole():
    for remedy in Remedy:
        assert OF_THE_COMMAND.search(remedy)
        assert in_page(f"Cause. {remedy}.") == f"Cause. {remedy.in_page}."
        assert not OF_THE_COMMAND.search(remedy.in_page)
