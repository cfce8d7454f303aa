import pytest

from tests.probing.studies.languages import write_languages


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_languages(tmp_path)
