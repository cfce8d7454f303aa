from dataclasses import replace

import pytest

from probing_data import InputError, InputType, LabelType, read_own_tasks, write_tasks
from probing_data.rows import make_task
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


@pytest.mark.parametrize("input_type", sorted({*InputType} - {InputType.VECTOR}))
@pytest.mark.parametrize("label_type", LabelType)
@pytest.mark.parametrize("values", [3, 30])
def test_a_task_keeps_its_types_where_its_rows_do_not_show_them(
    tmp_path, input_type, label_type, values
):
    def row(number):
        text = f"w{number}"
        text += " und so" if "sentence" in input_type else ""
        others = {"second_word": f"x{number}", "index": "1", "head": "2"}
        return (text, *map(others.get, input_type.roles[1:]), str(number % values))

    splits = [list(map(row, range(start, start + 90))) for start in (0, 90, 180)]
    task = replace(make_task("t", "own", splits, input_type), label_type=label_type)
    write_tasks([task], tmp_path)
    assert read_own_tasks([tmp_path]).tasks == [task]
