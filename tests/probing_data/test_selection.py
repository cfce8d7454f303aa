import pytest

from probing_data import SUITES, InputError, find_language, load_tasks
from probing_data.selection import choose_tasks
from tests.probing_data.samples import task_folder, unimorph_rows, write


def choose(typed, language="de", suite="published"):
    return choose_tasks(SUITES[suite], find_language(language), typed)


@pytest.mark.parametrize("typed", ["pos,case", " Part of speech, CASE,,case", ["pos", "Case"]])
def test_tasks_come_in_chart_order_however_typed(typed):
    assert choose(typed) == ["case", "pos"]


def test_no_names_mean_all_tasks():
    assert len(choose(None)) == len(choose("")) == 11


def test_mistakes_name_the_remedy():
    with pytest.raises(InputError, match=r"no task 'cas' for German\. Did you mean 'case'"):
        choose("cas")
    with pytest.raises(InputError, match="Choose the contextual suite"):
        choose(None, "Latin")
    with pytest.raises(InputError, match="Unknown suite 'new'"):
        load_tasks("de", suite="new")


@pytest.fixture
def mine(tmp_path):
    task_folder(tmp_path / "endings")
    task_folder(tmp_path / "case")
    return [tmp_path]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (None, [("case", "own"), ("endings", "own")]),
        ("ENDINGS", [("endings", "own")]),
        ("case", [("case", "own")]),
        ("polarity", [("case", "own"), ("polarity", "bundled"), ("endings", "own")]),
        ("endings,polarity", [("polarity", "bundled"), ("endings", "own")]),
    ],
)
def test_suite_tasks_join_own_ones_only_when_named(mine, typed, expected):
    _, tasks = load_tasks("cs", typed, suite="bundled", task_dirs=mine)
    assert [(task.id, task.suite) for task in tasks] == expected


def test_own_tasks_allow_any_language(mine):
    assert load_tasks("Faroese", task_dirs=mine)[0].name == "Faroese"
    with pytest.raises(InputError, match=r"Did you mean 'endings'\? Yours are: case, endings"):
        load_tasks("Faroese", "ending", task_dirs=mine)


def test_naming_a_skipped_task_says_why(tmp_path):
    source = write(tmp_path / "xx", unimorph_rows())
    with pytest.raises(InputError, match="'voice' could not be built: the source has no tag"):
        load_tasks("xx", "voice", task_dirs=[source])


def test_naming_a_task_on_syntax_says_how_to_build_it(mine):
    with pytest.raises(InputError, match="tasks build --contextual"):
        load_tasks("xx", "tree-depth", task_dirs=mine)


def test_a_source_too_small_for_any_task_is_refused(tmp_path):
    source = write(tmp_path / "xx", list(unimorph_rows())[:40])
    with pytest.raises(InputError, match="too few usable words for any task"):
        load_tasks("xx", task_dirs=[source])
