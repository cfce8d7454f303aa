"""The oracle is the same run with `cache=False`."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

import numpy as np
import pytest

import probing
from probing.baselines.of_task import TaskBaselines
from probing.hub_policy import VISITOR_VARIABLE
from probing.pipeline.kept import KeptModel
from probing.pipeline.plan import plan_run
from probing.pipeline.run import carry_out, extraction_of
from probing.probes.trainer import Trainer
from probing.sources.neural import hardware
from probing.sources.transformer import encoding
from probing.sources.transformer.saved import Saved
from probing_data.progress import silent
from tests.probing.sources.neural import tiny

pytestmark = pytest.mark.usefixtures("store")
STEMS = tiny.WORDS[:12]
WORDS = {
    "nouns": [f"{one}{other}" for one in STEMS for other in STEMS],
    "verbs": [f"{one}{other}en" for one in STEMS for other in STEMS],
}


@pytest.fixture(autouse=True)
def _capable_hardware(monkeypatch):
    monkeypatch.setattr(hardware, "_has_bfloat16", lambda on_gpu: True)


@pytest.fixture
def model(tmp_path):
    tiny.save(tmp_path / "model", initializer_range=0.02)
    return tmp_path / "model"


@pytest.fixture
def tasks(tmp_path):
    for name, words in WORDS.items():
        rows = (f"{word}\t{'ab'[row // 12 % 2]}\n" for row, word in enumerate(words))
        (tmp_path / f"{name}.tsv").write_text("".join(rows))
    return [tmp_path / f"{name}.tsv" for name in WORDS]


@pytest.fixture
def probe(model, tasks):
    return lambda **options: probing.probe(model, "de", **{"task_dirs": tasks, **options})


@pytest.fixture
def calls(monkeypatch):
    """How often a model was loaded, a probe fitted and a baseline computed."""
    calls = []
    for owner, name in ((Saved, "load"), (Trainer, "fit_all"), (TaskBaselines, "compute")):

        def counted(*arguments, name=name, method=getattr(owner, name)):  # noqa: B008
            calls.append(name)
            return method(*arguments)

        monkeypatch.setattr(owner, name, counted)
    return calls


def assert_same(report, fresh):
    assert report == fresh
    assert report.to_json(details=True) == fresh.to_json(details=True)
    assert report.details == fresh.details
    assert (report.probes.keys(), report.erasers.keys()) == (
        fresh.probes.keys(),
        fresh.erasers.keys(),
    )
    for key, probe in report.probes.items():
        assert np.array_equal(probe.weights, fresh.probes[key].weights)
        assert probe.origin == fresh.probes[key].origin
    for task, eraser in report.erasers.items():
        assert np.array_equal(eraser.projection, fresh.erasers[task].projection)


def test_an_identical_run_computes_nothing(probe, calls):
    fresh, first = probe(analyses="all", cache=False), probe(analyses="all")
    calls.clear()
    shown = []
    again = probe(analyses="all", on_score=shown.append)
    assert not calls
    assert shown == list(fresh.scores)
    assert_same(first, fresh)
    assert_same(again, fresh)


@pytest.mark.parametrize(
    "question",
    [
        {"analyses": "mdl,erasure"},
        {"protocol": "paper"},
        {"seed": 3},  # which also splits the words anew
        {"layers": "hidden.1"},
        {"precision": "bfloat16"},
    ],
    ids=str,
)
def test_a_second_question_loads_no_model(probe, calls, question):
    assert probe().precision == "bfloat16"
    calls.clear()
    second = probe(**question)
    assert "load" not in calls
    assert_same(second, probe(**question, cache=False))


@pytest.mark.parametrize("precision", ["auto", "bfloat16", "float32"])
def test_fewer_tasks_score_as_in_a_run_of_their_own(probe, calls, precision):
    probe(precision=precision)
    calls.clear()
    verbs = probe(tasks="verbs", precision=precision)
    assert ("load" in calls) == (precision != "float32")
    fresh = probe(tasks="verbs", precision=precision, cache=False)
    assert [each.outcomes for each in verbs.scores] == [each.outcomes for each in fresh.scores]


def test_fewer_layers_get_their_own_trial_of_bfloat16(probe, monkeypatch):
    """The trial fails for as long as the last layer is among those that are probed."""
    monkeypatch.setattr(encoding, "lowest_cosine", lambda layers, _: float(len(layers) == 1))
    assert probe().precision == "float32"
    assert probe(layers="hidden.0").precision == "bfloat16"


@pytest.mark.parametrize("other", [{"pooling": "last"}, {"precision": "float32"}], ids=str)
def test_other_vectors_are_not_taken_for_the_stored_ones(probe, other):
    first, second = probe(), probe(**other)
    assert first.scores != second.scores
    assert_same(second, probe(**other, cache=False))


def test_fewer_words_get_their_own_notices(model, calls):
    words = [*WORDS["nouns"], "Haus " * 400]
    options = {"pooling": "first", "on_notice": lambda notice: None}
    probing.embed(model, words, **options)
    for chosen, layers in ((words[::-1], None), (words[:30], None), (words[:30], "hidden.2")):
        stored, fresh = [], []
        calls.clear()
        options |= {"layers": layers}
        ours = probing.embed(model, chosen, **options | {"on_notice": stored.append})
        assert not calls
        theirs = probing.embed(model, chosen, **options | {"on_notice": fresh.append}, cache=False)
        assert stored == fresh
        assert len(fresh) == (len(chosen) > 30) + (layers is None)
        assert ours.keys() == theirs.keys()
        for name, array in theirs.items():
            np.testing.assert_allclose(ours[name], array, atol=1e-5)


@pytest.mark.parametrize("stop_at", [3, 13])
def test_an_interrupted_run_repeats_no_finished_work(probe, calls, tmp_path, stop_at):
    tiny.save(tmp_path / "epoch1", seed=1, initializer_range=0.02)
    options = {"checkpoints": [tmp_path / "epoch1"], "analyses": "random-weights"}
    fresh, scores = probe(**options, cache=False), []

    def interrupt(score):
        scores.append(score)
        if len(scores) == stop_at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        probe(**options, on_score=interrupt)
    calls.clear()
    assert_same(probe(**options), fresh)
    count = Counter(calls)
    assert count["load"] == (stop_at <= 8)  # the model itself, once the checkpoint is through
    assert (
        count["fit_all"] <= len(fresh.scores) - stop_at + 2
    )  # a fit that was under way may end late
    assert not count["compute"]


def rewrite(path, change):
    """With the same size and mtime, as `cp -p` or `rsync -t` may leave it."""
    before, content = path.stat(), change(path.read_bytes())
    assert len(content) == before.st_size
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def swap_pieces(content):
    vocabulary = json.loads(content)["model"]["vocab"]
    one, other = [f'"{word}"'.encode() for word in vocabulary if len(word) == 1][-2:]
    return content.replace(one, b"\0").replace(other, one).replace(b"\0", other)


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("model.safetensors", lambda content: content[:-20_000] + bytes(20_000)),
        ("config.json", lambda content: content.replace(b"1e-12", b"1e-01")),
        ("tokenizer.json", swap_pieces),
    ],
)
def test_a_changed_file_is_read_again(model, file, change):
    words = [*WORDS["nouns"], *"abcdefghijklmnopqrstuvwxyzäöüß"]

    def embed(**options):
        return probing.embed(model, words, on_notice=lambda notice: None, **options)["hidden.3"]

    before = embed()
    rewrite(model / file, change)
    assert not np.array_equal(after := embed(), before)
    assert np.array_equal(after, embed(cache=False))


def test_a_live_model_is_never_stored(store):
    network, tokenizer = tiny.build("bert")
    before = probing.embed((network, tokenizer), STEMS)["hidden.3"]
    network.bert.embeddings.register_forward_hook(lambda part, given, output: -output)
    assert not np.allclose(probing.embed((network, tokenizer), STEMS)["hidden.3"], before)
    assert not list(store.rglob("*.*"))


def test_a_copy_has_its_own_name(probe, model, tasks):
    probe()
    renamed = model.rename(model.with_name("renamed"))
    report = probing.probe(renamed, "de", task_dirs=tasks)
    assert report.model.name == report.probe("nouns").origin.model == "renamed"
    assert report.command.startswith("linspector probe renamed ")


@pytest.mark.parametrize("damage", [lambda old: old[: len(old) // 2], lambda old: b"x" + old[1:]])
def test_a_damaged_entry_is_a_miss_and_is_replaced(probe, store, calls, damage):
    first = probe()
    for entry in store.rglob("*.entry"):
        entry.write_bytes(damage(entry.read_bytes()))
    calls.clear()
    assert_same(probe(), first)
    assert "load" in calls
    calls.clear()
    probe(seed=1)
    assert "load" not in calls


def test_vectors_larger_than_the_cap_still_work(probe, store, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_CACHE_GB", "0.00005")
    assert_same(probe(), probe(cache=False))
    assert 0 < sum(entry.stat().st_size for entry in store.rglob("*.*")) <= 50_000


def test_a_store_that_cannot_be_written_is_mentioned_once(probe, tasks, monkeypatch, caplog):
    monkeypatch.setenv("LINSPECTOR_CACHE_DIR", str(tasks[0] / "below-a-file"))
    assert_same(probe(), probe(cache=False))
    (message,) = caplog.messages
    assert "Not a directory" in message


def test_without_the_cache_nothing_is_left(probe, store):
    assert "cache" not in probe(cache=False).command
    assert not list(store.rglob("*.*"))


def test_a_kept_model_is_loaded_once_for_several_languages(model, tasks, calls):
    kept = KeptModel()
    for language, loads in (("de", 1), ("fi", 0)):
        spec = probing.RunSpec(model=model, language=language, task_dirs=tasks)
        calls.clear()
        with ExitStack() as cleanup:
            report = carry_out(plan := plan_run(spec, cleanup, silent), silent, kept=kept)
            vectors = extraction_of(plan, ["hidden.2"], report.precision).vectors["hidden.2"]
        assert calls.count("load") == loads
        assert report.scores == probing.probe(model, language, task_dirs=tasks, cache=False).scores
        fresh = probing.embed(model, plan.targets, precision="auto", cache=False)
        assert np.array_equal(vectors, fresh["hidden.2"])


def test_progress_is_full_only_at_the_end(probe):
    steps = []
    probe(analyses="erasure", progress=lambda step, done: steps.append(done))
    assert steps == sorted(steps)
    assert steps[-1] == 1
    assert steps[-2] < 0.99


def test_a_second_question_imports_no_torch(probe, model, tasks):
    probe(precision="float32")
    script = (
        "import sys, probing\n"
        "probing.probe(sys.argv[1], 'de', task_dirs=sys.argv[2:], precision='float32', seed=1)\n"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, model, *tasks], check=True)


# The command, in which the fourth probe says so and never ends.
STUCK = """
import itertools, threading, linspector_cli
from probing.pipeline import stored_fits
count, score_probe = itertools.count(1), stored_fits.score_probe
def stuck(*given, **named):
    if next(count) == 4:
        print("stuck", flush=True)
        threading.Event().wait()
    return score_probe(*given, **named)
stored_fits.score_probe = stuck
linspector_cli.main()
"""


@pytest.mark.slow
@pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_command_ends_in_the_middle_of_a_fit_and_goes_on(probe, model, tasks, calls, how, code):
    line = [model, "-l", "de", "--precision", "float32", *(f"--task-dir={each}" for each in tasks)]
    with subprocess.Popen(
        [sys.executable, "-c", STUCK, "probe", *line],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell may ignore it
    ) as process:
        try:
            assert process.stdout.readline() == b"stuck\n"
            process.send_signal(how)
            assert process.wait(60) == code
        finally:
            process.kill()
    resumed = probe(precision="float32")
    assert set(calls) == {"fit_all"}
    assert_same(resumed, probe(precision="float32", cache=False))


def test_a_job_finds_its_work_through_new_links_to_its_uploads(model, tmp_path, calls, monkeypatch):
    monkeypatch.setenv(VISITOR_VARIABLE, "1")
    for attempt in "12":
        linked = shutil.copytree(model, tmp_path / attempt / "model", copy_function=os.link)
        probing.embed(linked, STEMS)
    assert calls == ["load"]
