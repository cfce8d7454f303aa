import pytest

from probing_data import SUITES, InputError, Language, languages, load_tasks, task_kind
from tests.probing_data.samples import task_folder


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_HOME", str(tmp_path))
    return tmp_path / "tasks"


def test_a_dropped_folder_shows_up_at_once(tasks):
    assert SUITES["local"].offers() == {}
    assert "fo" not in {language.code for language in languages()}
    assert task_kind("endings").name == "endings"

    task_folder(tasks / "fo/endings")
    (tasks / "fo/about.toml").write_text('name = "Faroese"\ncredit = "By Jógvan (CC0)."', "utf-8")
    (tasks / "fo/endings/about.toml").write_text('name = "Endings"\nquestion = "Which?"')

    assert Language("fo", "Faroese") in languages()
    assert SUITES["local"].offers() == {"fo": ["endings"]}
    assert SUITES["local"].credit_for("fo") == "By Jógvan (CC0)."
    assert (task_kind("endings").name, task_kind("endings").question) == ("Endings", "Which?")
    (task,) = load_tasks("faroese", suite="local")[1]
    assert (task.id, task.suite) == ("endings", "local")
    with pytest.raises(InputError, match="Choose the local suite"):
        load_tasks("fo")


def test_a_drop_in_never_passes_for_another_suite(tasks):
    task_folder(tasks / "German/case")
    task_folder(tasks / "German/endings")
    assert SUITES["local"].offers() == {"de": ["case", "endings"]}
    assert "endings" not in SUITES["published"].offers()["de"] + SUITES["bundled"].offers()["de"]
    assert [language.code for language in languages()].count("de") == 1


def test_a_broken_description_is_logged_and_stops_nothing(tasks, caplog):
    task_folder(tasks / "fo/endings")
    (tasks / "fo/about.toml").write_text("name = Faroese")
    assert Language("fo", "fo") in languages()
    assert "about.toml" in caplog.text
