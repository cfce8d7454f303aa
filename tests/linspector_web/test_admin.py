"""The operator's list of runs, and the manual's commands that make its user."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from linspector_web.models import Run
from linspector_web.worker.progress import RunProgress, store_progress
from tests.conftest import ROOT

MANUAL = (ROOT / "docs/self-hosting.md").read_text()


@pytest.mark.django_db
def test_the_list_has_languages_progress_and_a_search(admin_client):
    def run(name, status, **parameters):
        fields = {"kind": "probe", "lasting": True, "key": name, "parameters": parameters}
        return Run.objects.create(name=name, status=status, **fields)

    first = run("alpha.vec", "running", language="de")
    run("beta.vec", "queued", language="Faroese")
    run("gamma.vec", "done")
    store_progress(first, RunProgress("Fitting", 0.4))

    def listed(search=""):
        return admin_client.get("/admin/linspector_web/run/", {"q": search}).text

    assert all(each in listed() for each in ("German", "Faroese", "40%: Fitting", "1 in line"))
    searches = {"gam": "gamma", "german": "alpha", "faro": "beta", str(first.id): "alpha"}
    for search, name in searches.items():
        assert set(re.findall(r"(\w+)\.vec", listed(search))) == {name}


@pytest.mark.slow
def test_the_manuals_commands_make_a_user(site, tmp_path):
    """As typed: in a checkout with nothing activated, and beside an installed package."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "manage.py").symlink_to(ROOT / "manage.py")
    commands = re.findall(r"`([^`\n]* createsuperuser[^`\n]*)`", MANUAL)
    assert len(commands) == 2
    for number, command in enumerate(commands):
        path = os.defpath if "manage.py" in command else str(Path(sys.executable).parent)
        answers = {"USERNAME": f"operator{number}", "PASSWORD": "long enough", "EMAIL": "a@b.org"}
        environment = {f"DJANGO_SUPERUSER_{name}": value for name, value in answers.items()}
        environment |= site.environment | {"PATH": path}
        subprocess.run(
            f"{command} --noinput", shell=True, cwd=tmp_path, env=environment, check=True
        )
    with closing(sqlite3.connect(site.home / "linspector.sqlite3")) as database:
        users = database.execute("SELECT username FROM auth_user WHERE is_superuser").fetchall()
    assert {("operator0",), ("operator1",)} <= set(users)
