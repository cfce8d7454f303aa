"""Running a report's command as its reader would, in a folder with the files."""

import json
import shlex
from contextlib import chdir

from linspector_cli import make_app


def run_in(folder, command):
    """The report of a line that ends in `linspector probe …`. A new process would reload torch."""
    result = folder.parent / f"{folder.name}-result.json"
    with chdir(folder):
        for step in f"{command} --json {result}".split(" && "):
            program, *arguments = shlex.split(step)
            assert program == "linspector"
            make_app(arguments[:1])(arguments, standalone_mode=False)
    return json.loads(result.read_text())


def assert_repeats(report, folder):
    again = run_in(folder, report["command"])
    assert again["scores"] == report["scores"]
    assert again["model"]["fingerprint"] == report["model"]["fingerprint"]
    assert again["checkpoints"] == report["checkpoints"]


def checkpoint_names(report):
    return [checkpoint["name"] for checkpoint in report["checkpoints"]]
