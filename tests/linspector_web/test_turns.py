"""Whose run is next, and many runs at once, inside this process."""

import os
from collections import Counter

import pytest

from linspector_web.models import Run, Upload
from linspector_web.worker import dispatch
from linspector_web.worker.budget import Budget
from linspector_web.worker.dispatch import NewRun, queue_runs
from linspector_web.worker.ledger import Ledger

pytestmark = pytest.mark.django_db(transaction=True)
EXAMPLE = {"language": "de", "model": {"example": True}}


@pytest.fixture(autouse=True)
def _own_broker(settings, tmp_path):
    settings.QUEUE_ROOT = tmp_path


def queue(visitor, count=1, **parameters):
    new = [NewRun("probe", EXAMPLE | parameters, f"{visitor}{n}") for n in range(count)]
    return queue_runs(new, owner=visitor, visitor=visitor)


def do_next(name="vectors"):
    (run := Run.objects.claim(name)).finish({})
    return run.name


def test_visitors_take_turns_in_the_order_that_they_are_shown():
    queue("a", 5)
    assert [do_next(), do_next()] == ["a0", "a1"]
    queue("b", 2)
    queue("c")
    shown = {run.place_in_line(): run.name for run in Run.objects.open()}
    expected = ["b0", "c0", "a2", "b1", "a3", "a4"]
    assert [shown[place] for place in range(1, 7)] == expected
    assert [do_next() for _ in expected] == expected


def test_two_who_always_come_back_do_not_starve_a_third():
    queue("a", 20)
    queue("b")
    queue("c")
    served = Counter()
    for _ in range(30):
        served[visitor := do_next()[0]] += 1
        if visitor != "a":
            queue(visitor)
    assert served == {"a": 10, "b": 10, "c": 10}


def test_a_new_token_gives_no_earlier_turn():
    queue("a", 3)
    [late] = queue_runs([NewRun("probe", EXAMPLE)], owner="new", visitor="a")
    assert late.place_in_line() == 4


def test_cancelled_runs_cost_no_turn():
    queue("a", 3)
    for run in queue("b", 3):
        run.cancel()
    assert queue("b")[0].place_in_line() == 2


def test_hundreds_of_runs_take_few_queries_and_are_one_task_each(django_assert_max_num_queries):
    with django_assert_max_num_queries(20):
        queue("a", 300)
    assert (dispatch.depth("vectors"), dispatch.depth("models")) == (300, 0)


def test_a_sweep_sends_only_the_missing_tasks(tmp_path):
    queue("a", 3)
    next((tmp_path / "vectors").iterdir()).unlink()
    for _ in range(2):
        dispatch.send_missing_tasks()
        assert dispatch.depth("vectors") == 3


def test_a_shared_upload_goes_with_the_last_of_its_runs():
    (upload := Upload.objects.create(name="model.tar", size=1)).path.touch()
    queue("a", 2, model={"uploads": [str(upload.id)]})
    do_next("models")
    assert upload.path.exists()
    do_next("models")
    assert not upload.path.exists()


def test_a_run_that_moves_joins_the_other_queues_round():
    queue("a", 3, analyses=["mdl"])
    do_next("models")
    queue("b", 3)
    Run.objects.claim("vectors").hand_back("models")
    assert [do_next("models") for _ in range(3)] == ["b0", "a1", "a2"]


@pytest.mark.parametrize(
    ("held", "yields"), [([90, 5], []), ([60, 60], [1]), ([90, 10, 10], [0]), ([70, 40], [1])]
)
def test_the_youngest_job_that_is_not_small_yields_its_memory(held, yields):
    budget = Budget(100)
    budget.held = dict(enumerate(held))
    assert list(filter(budget.yields_to, budget.held)) == yields


def test_the_workers_of_one_host_share_its_memory(tmp_path):
    first, second = (Budget(100, Ledger(tmp_path, 100)) for _ in range(2))
    with second.shared_with(7) as older, first.shared_with(7) as younger:
        second.record(older, 60)
        first.record(younger, 30)
        assert not first.yields_to(younger)
        first.record(younger, 60)
        assert (first.yields_to(younger), second.yields_to(older)) == ({older}, set())
        os.utime(second.host.folder / older, (0, 0))  # as if its worker had been killed long ago
        assert not first.yields_to(younger)
        assert first.running() == {younger}
    assert not second.running()
