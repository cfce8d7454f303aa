import pytest

from probing_data import InputError, read_own_tasks, write_tasks
from tests.probing_data.samples import ROWS, task_folder, write


@pytest.fixture
def tasks(tmp_path):
    write(tmp_path / "in/words.tsv", ROWS)
    write(tmp_path / "in/quoted.tsv", [(f'" {word} "', "1", label) for word, label in ROWS])
    return read_own_tasks([tmp_path / "in"]).tasks


def test_written_tasks_read_back_and_can_be_written_again(tmp_path, tasks):
    write_tasks(tasks, tmp_path / "new/out")
    write_tasks(tasks, tmp_path / "new/out")
    assert read_own_tasks([tmp_path / "new/out"]).tasks == tasks


def test_nothing_is_written_if_a_file_would_change(tmp_path, tasks):
    before = (task_folder(tmp_path / "out/words") / "train.txt").read_bytes()
    with pytest.raises(InputError, match=r"out/words/train\.txt exists"):
        write_tasks(tasks, tmp_path / "out")
    assert (tmp_path / "out/words/train.txt").read_bytes() == before
    assert not (tmp_path / "out/quoted").exists()


def test_a_file_is_no_folder(tmp_path, tasks):
    with pytest.raises(InputError, match="Cannot write"):
        write_tasks(tasks, tmp_path / "in/words.tsv")
