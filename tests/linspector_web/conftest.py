import pytest

from tests.compose import compose_site
from tests.samples import write_task, write_vectors
from tests.site import Site


@pytest.fixture
def vectors(tmp_path):
    return write_vectors(tmp_path / "toy.vec")


@pytest.fixture
def task(tmp_path):
    return write_task(tmp_path / "colour.tsv")


@pytest.fixture
def owner(site):
    return site.client()


@pytest.fixture(scope="session")
def long_run(tmp_path_factory):
    """Files and options that keep a job busy for a second or two, to be caught in the act."""
    folder = tmp_path_factory.mktemp("long")
    vectors = write_vectors(folder / "long.vec", 40_000, signal=0.5)
    return {
        "vectors": vectors,
        "task": write_task(folder / "colour.tsv", 40_000),
        "protocol": "paper",
    }


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    from tests.linspector_web.language_models import write_lab  # imports torch

    return write_lab(tmp_path_factory.mktemp("lab"))


@pytest.fixture(scope="module")
def embedded(request, tmp_path_factory):
    """A site of the module's own, with its `SETTINGS`."""
    with Site(tmp_path_factory.mktemp("embedded"), **request.module.SETTINGS) as site:
        yield site


@pytest.fixture(scope="module")
def composed(request, tmp_path_factory):
    with compose_site(tmp_path_factory.mktemp("composed"), **request.module.SETTINGS) as site:
        yield site


@pytest.fixture(params=["embedded", "composed"])
def setup(request):
    return request.getfixturevalue(request.param).wait_until_healthy()
