"""The checks of `make lint` can fail, and pass over the files that they are told to."""

import shutil
import subprocess

import pytest

from tests.conftest import ROOT

TYPED = "/** @param {number} n */\nexport const twice = (n) => n * 2;\n"


@pytest.fixture
def check(tmp_path):
    if not (ROOT / "node_modules/.bin/eslint").exists():
        pytest.skip("needs ESLint and tsc: run `make lint`")
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("package.json", "tsconfig.json", "eslint.config.js"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    (folder := tmp_path / "static/js").mkdir(parents=True)

    def run(script, new):
        (folder / "dom.js").write_text("export const byId = (id) => undeclared(id);")
        (folder / "new.js").write_text(f'import "./dom.js";\n{new}')
        command = ["npm", "run", "--silent", script]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("script", "slip", "finding"),
    [("eslint", "const unused = 1;", "no-unused-vars"), ("types", 'twice("a");', "TS2345")],
)
def test_a_slip_in_a_new_file_fails_and_one_in_an_excluded_file_does_not(
    check, script, slip, finding
):
    assert check(script, TYPED) == (0, "")
    status, said = check(script, TYPED + slip)
    assert (status, finding in said, "dom.js" in said) == (1, True, False)
