import gc
import lzma
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import is_hypothesis_test, settings

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

pytest_plugins = ["tests.site", "tests.browser"]

# Tests share the cores, where torch's threads would spin for seconds, waiting for each other.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# NumPy's threads would spin in each new process, and after each product.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
gc.set_threshold(200_000)  # as the command does

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# `--quick` leaves out Hypothesis, files that import these modules, and users of these fixtures.
HEAVY_MODULES = (
    r"torch|transformers|subprocess|playwright"
    r"|tests\.(site|browser|accessibility)|tests\.probing\.(sources\.(neural|allennlp)|textcnn\.planted)"
)
HEAVY_FIXTURES = {"site", "browser", "shared", "linspector"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="no server, browser or neural model")


def pytest_ignore_collect(collection_path, config):
    if config.option.quick and collection_path.match("test_*.py"):
        imports = rf"(?m)^\s*(from|import) ({HEAVY_MODULES})"
        return bool(re.search(imports, collection_path.read_text())) or None
    return None


def is_heavy(item):
    return is_hypothesis_test(item.function) or HEAVY_FIXTURES.intersection(item.fixturenames)


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        heavy = [item for item in items if is_heavy(item)]
        config.hook.pytest_deselected(items=heavy)
        items[:] = [item for item in items if item not in heavy]


def pytest_collection_finish():
    gc.freeze()  # or each full collection would spend a second on the imported modules


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """No test reads the developer's data, and none downloads task data from the internet."""
    folder = tmp_path_factory.mktemp("home")
    mirror = SHARED / "data/linspector" if SHARED.is_dir() else folder / "no-mirror"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINSPECTOR_HOME", str(folder))
        patch.setenv("LINSPECTOR_DATA_MIRROR", str(mirror))
        # A test that runs twice means to compute twice. Those of the store ask for `store`.
        patch.setenv("LINSPECTOR_CACHE_GB", "0")
        patch.delenv("LINSPECTOR_CACHE_DIR", raising=False)
        yield


@pytest.fixture
def store(monkeypatch, tmp_path_factory):
    """The folder of an empty store, as users have it by default."""
    folder = tmp_path_factory.mktemp("store")
    monkeypatch.delenv("LINSPECTOR_CACHE_GB")
    monkeypatch.setenv("LINSPECTOR_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """The folder of real inputs, which cannot be part of this repository."""
    if not SHARED.is_dir():
        pytest.skip("needs the real data in ../shared")
    return SHARED / "data"


@pytest.fixture(scope="session")
def german_vectors(shared, tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "de.tasks.vec"
    path.write_bytes(lzma.decompress((shared / "vectors/de.tasks.vec.xz").read_bytes()))
    return path


@pytest.fixture(scope="session")
def linspector():
    """Runs the command in a process of its own. Keywords are environment variables."""

    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "linspector_cli", *map(str, arguments)],
            env={**os.environ, **environment},
            cwd=ROOT,
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything that tests need is promised to be there, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP") and "GPU" not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report
