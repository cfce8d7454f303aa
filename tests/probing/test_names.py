"""What models and checkpoints are called, and the checkpoints that come with a model."""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import probing
from probing.file_names import relative_names, short_names
from probing.pipeline.checkpoints import open_checkpoints
from probing.sources import open_source
from probing.sources.io.training_run import SavedCheckpoint
from probing.spec import Options
from tests.folders import write_allennlp_run, write_split_task, write_trainer_run
from tests.probing.sources.neural import tiny
from tests.repeating import assert_repeats, checkpoint_names
from tests.samples import write_task, write_vectors


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = write_trainer_run(tmp_path_factory.mktemp("project") / "run")
    shutil.make_archive(folder, "zip", folder.parent, "run")
    write_task(folder.parent / "colour.tsv")
    return folder


def opened(model, *checkpoints, member=None):
    with ExitStack() as cleanup:
        source = open_source(model, options := Options(member=member), cleanup)
        return open_checkpoints(source, checkpoints, options, cleanup)


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("/x/p/de.vec /y/colour.tsv", "de.vec colour.tsv"),
        ("/x/p/de.vec /x/p/old/de.vec", "de.vec old/de.vec"),
        ("/x/p/run /x/p/run/checkpoint-5 /y/t", "run run/checkpoint-5 t"),
        ("/x/p/final /x/p/checkpoint-5/model.bin", "final checkpoint-5/model.bin"),
        ("/x/p/a/m /x/p/c/1/m /x/p/c/2/m /x/p/t/u", "a/m c/1/m c/2/m t/u"),
        ("/far/away/a/m /other/secret/b/m", "a/m b/m"),
    ],
)
def test_a_command_shows_only_the_folders_that_it_needs(paths, names):
    paths = [Path(path) for path in paths.split()]
    assert [relative_names(paths)[path] for path in paths] == names.split()


@given(st.sets(st.lists(st.sampled_from(["a", "b", "step1"]), min_size=1, max_size=4).map(tuple)))
def test_different_files_get_different_names(parts):
    paths = {Path("/x/y", *each, "model.bin") for each in parts}
    for names in (short_names(paths), relative_names(paths)):
        assert len(set(names.values())) == len(paths)
        assert all(path.as_posix().endswith(f"/{names[path]}") for path in paths)


def test_checkpoints_with_one_file_name_are_named_and_ordered_by_their_folders(run):
    files = [run / f"checkpoint-{step}/model.safetensors" for step in (1000, 500)]
    names = [f"checkpoint-{step}/model.safetensors" for step in (500, 1000)]
    assert list(opened(run, *files)) == [*names, "final"]
    assert list(opened(run, files[1])) == [names[0], "final"]


@pytest.mark.parametrize("packed", [False, True])
def test_a_runs_checkpoints_are_named_until_some_are_chosen(run, packed):
    model = run.with_suffix(".zip") if packed else run
    inside = "run/checkpoint-500" if packed else "checkpoint-500"
    options = {"task_dirs": run.parent / "colour.tsv", "layers": "hidden.1"}
    notices = {each.kind: each.text for each in probing.probe(model, "Toy", **options).notices}
    assert f"--checkpoint MODEL/{inside}." in notices["unused-checkpoints"]

    report = probing.probe(model, "Toy", checkpoints="all", **options)
    assert checkpoint_names(report.to_dict()) == ["checkpoint-500", "checkpoint-1000", "final"]
    assert "unused-checkpoints" not in [each.kind for each in report.notices]
    tiny.assert_layers_equal(
        probing.embed(model, tiny.WORDS, checkpoint=model / inside),
        tiny.hidden_states(*tiny.build("gpt2", 500), tiny.WORDS, start=True),
    )


def test_an_allennlp_run_has_its_epochs_and_not_its_optimizers(tmp_path):
    assert list(opened(write_allennlp_run(tmp_path), "all")) == ["model_state_e1_b0.th", "final"]


def test_a_checkpoint_as_the_model_has_its_name_and_only_earlier_checkpoints(run):
    sources = opened(run, "all", member="checkpoint-1000")
    assert list(sources) == ["checkpoint-500", "final"]
    assert sources["final"].name == "run/checkpoint-1000"
    with pytest.raises(probing.InputError, match="holds no checkpoints"):
        opened(run, "all", member="checkpoint-500")


def test_a_saved_checkpoint_is_never_a_path(run):
    for name in ("../run/checkpoint-500", str(run / "checkpoint-500"), "checkpoint-50"):
        with pytest.raises(probing.InputError, match="holds no checkpoint '"):
            opened(run, SavedCheckpoint(name))


def test_the_command_repeats_a_run_on_files_that_share_their_names(tmp_path):
    for signal, name in enumerate(["late", "early", "."], 1):
        (tmp_path / name).mkdir(exist_ok=True)
        write_vectors(tmp_path / name / "toy.vec", signal=signal)
    tasks = [write_split_task(tmp_path / name, shift) for shift, name in enumerate("ab")]
    report = probing.probe(
        tmp_path / "toy.vec",
        "Toy",
        checkpoints=sorted(tmp_path.glob("*/toy.vec")),
        task_dirs=[file for task in tasks for file in task.iterdir()],
    )
    assert [each.name for each in report.checkpoints] == ["early/toy.vec", "late/toy.vec", "final"]
    assert tmp_path.name not in report.to_json()
    assert_repeats(json.loads(report.to_json()), tmp_path)
