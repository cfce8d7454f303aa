"""What the release 920cc46 wrote (see `write.py` there), and how to look for it in today's output.

The tests of this folder use only what the manual shows: the library's public names, the command
and HTTP. So they must pass, unedited, through any change of the code behind those.
"""

import json
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "920cc46"
INPUTS = RELEASE / "inputs"
FORMS = ("json", "csv", "latex", "markdown", "html", "methods", "bibtex")


def stored(name):
    return json.loads((RELEASE / name).read_bytes())


def leaves(content, path=()):
    """Each value by its path. A list's length counts as a value, so that none grows or shrinks."""
    if isinstance(content, dict):
        for key, value in content.items():
            yield from leaves(value, (*path, key))
    elif isinstance(content, list):
        yield (*path, "length"), len(content)
        for place, value in enumerate(content):
            yield from leaves(value, (*path, place))
    else:
        yield path, content


def with_baselines_in_scores(report):
    """The one thing that has moved: two baselines, from each task to each of its scores."""
    if report.get("format") != 1 or "scores" not in report:
        return report
    moved = ("random_vectors", "spelling")
    baselines = {task["id"]: {name: task[name] for name in moved} for task in report["tasks"]}
    return {
        **report,
        "tasks": [{k: v for k, v in task.items() if k not in moved} for task in report["tasks"]],
        "scores": [score | baselines[score["task"]] for score in report["scores"]],
    }


def assert_holds(new, old, tolerance=0):
    """`new` has every value of `old` under its old name. It may have more fields and notices."""
    ours, theirs = (dict(leaves(with_baselines_in_scores(each))) for each in (new, old))
    for changing in (("format",), ("notices", "length")):
        theirs.pop(changing, None)
    for path, value in theirs.items():
        expected = pytest.approx(value, abs=tolerance) if isinstance(value, float) else value
        found = ours.get(path, "missing")
        assert found == expected, f"{path} was {value!r}, and is {found!r}"
