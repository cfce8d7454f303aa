import pytest

from probing_data import load_tasks


@pytest.mark.parametrize("task", ["pos", "pos-in-sentence"])
def test_a_bundled_task_is_built_once_and_again_if_its_copy_is_damaged(task, tmp_path, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_HOME", str(tmp_path))

    def load():
        steps = []
        _, tasks = load_tasks(
            "en", task, suite="bundled", progress=lambda *step: steps.append(step)
        )
        return tasks, bool(steps)

    built, was_built = load()
    assert was_built
    assert load() == (built, False)
    (copy,) = tmp_path.glob("bundled/*/*")
    copy.write_bytes(copy.read_bytes()[:-30])
    assert load() == (built, True)
