"""The model that was chosen is probed, under its own name, and its command repeats the run."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from playwright.sync_api import expect

from probing_data.example import EXAMPLE_VECTORS
from tests.browser import fits_a_phone, visit
from tests.folders import write_allennlp_run, write_split_task, write_trainer_run
from tests.probing.sources.hub import mock
from tests.probing.sources.neural import tiny
from tests.repeating import assert_repeats, checkpoint_names, run_in
from tests.samples import write_task, write_vectors
from tests.site import Site

pytestmark = pytest.mark.slow
MODEL, OWN, CHECKPOINTS = (f"#{zone}-files input" for zone in ("model", "own", "checkpoint"))


@pytest.fixture
def mine(tmp_path):
    """The user's folder."""
    (folder := tmp_path / "mine").mkdir()
    write_task(folder / "colour.tsv")
    return folder


def open_with_tasks(page, *files):
    page.goto("/")
    expect(page.locator("#language option[value=de]")).to_be_attached()
    page.select_option("#language", "other")
    page.fill("[name=other]", "Toy")
    if files:
        page.set_input_files(OWN, files)
        expect(page.locator(MODEL)).to_be_enabled()


def choose_folder(page, zone, folder):
    with page.expect_file_chooser() as chooser:
        page.click(f"#{zone}-files .choose-folder")
    chooser.value.set_files(folder)


def drop(page, zone, *paths):
    """As from a file manager: a script cannot make the entries of a folder."""
    target = page.locator(f"#{zone}-files .drop-zone")
    target.scroll_into_view_if_needed()
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        place = {"x": box["x"] + 20, "y": box["y"] + box["height"] / 2}
        session.send("Input.dispatchDragEvent", {"type": kind, "data": data, **place})


def name_folders(page, *names):
    form = page.locator(".namesakes:visible")
    expect(form.locator("input")).to_have_count(len(names))
    for field, name in zip(form.locator("input").all(), names, strict=True):
        field.fill(name)
    assert fits_a_phone(page)
    form.get_by_role("button").click()
    expect(form).to_have_count(0)


def start(page):
    page.click("#start")
    expect(page.locator("#delete")).to_be_attached()
    assert page.locator("#scores").count(), page.inner_text("main")
    return page.request.get(page.url.replace("/runs/", "/api/v1/runs/") + "report").json()


@pytest.fixture(scope="module")
def hub_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    tiny.export_onnx(folder / "model")  # which a job opens without loading torch
    (folder / "model/config.json").write_text("{}")
    with mock.serving({"main": folder / "model"}) as hub:
        hub.models = ["acme/first", "acme/second"]
        environment = {"HF_ENDPOINT": hub.address, "HF_HUB_CACHE": str(folder / "cache")}
        with Site(folder / "home", HF_HUB_OFFLINE="0", **environment) as site:
            yield hub, site


@pytest.mark.parametrize("address", ["/", "/textcnn/"])
def test_an_edited_hub_name_is_looked_up_again(browser, hub_site, mine, address):
    with visit(browser, hub_site[1].url) as page:
        if address == "/":
            open_with_tasks(page, mine / "colour.tsv")
        else:
            page.goto(address)
            expect(page.locator("[name=language] option[value=de]")).to_be_attached()
            page.check("[name=mode][value=task]")
            page.select_option("[name=language]", "de")
            page.set_input_files("#units-task input", mine / "colour.tsv")
        for name in hub_site[0].models:
            page.fill("[name=hub]", name)
            expect(page.locator("#model-status")).to_contain_text("Press Look up")
            expect(page.locator("#start")).to_be_disabled()
            page.click("#look-up")
            expect(page.locator("#start")).to_be_enabled()
        page.route("**/api/v1/runs", lambda route: route.fulfill(status=422))
        with page.expect_request("**/api/v1/runs") as request:
            page.click("#start")
        assert request.value.post_data_json["model"] == {"hub": "acme/second"}


def test_a_visitor_cannot_open_a_gated_model_in_the_cache(hub_site, monkeypatch):
    hub, site = hub_site
    for name in ("config.json", "model.onnx"):
        cache = site.environment["HF_HUB_CACHE"]
        hf_hub_download("acme/first", name, cache_dir=cache, endpoint=hub.address, token=False)
    monkeypatch.setattr(hub, "info", {"gated": "manual"})
    visitor = site.client()
    state = visitor.wait(visitor.start(kind="inspect", model={"hub": "acme/first"}))
    assert "this site opens only public models" in state["error"]


@pytest.mark.parametrize("packed", [False, True])
def test_of_two_files_the_chosen_one_names_the_result(page, mine, packed):
    files = [write_vectors(mine / "small.vec"), write_vectors(mine / "large.vec", dimensions=20)]
    if packed:
        with zipfile.ZipFile(mine / "both.zip", "w") as archive:
            for file in files:
                archive.write(file, file.name)
    open_with_tasks(page, mine / "colour.tsv")
    page.set_input_files(MODEL, mine / "both.zip" if packed else files)
    page.check("[name=member][value='small.vec']")
    report = start(page)
    name = "both.zip/small.vec" if packed else "small.vec"
    expect(page.locator("h1")).to_have_text(name)
    assert (report["model"]["name"], report["model"]["layers"]) == (name, {"vectors": 8})
    assert_repeats(report, mine)


@pytest.mark.slow  # its jobs load torch
def test_epoch_files_that_are_dropped_with_the_model_are_its_checkpoints(page, mine):
    run = write_allennlp_run(mine)
    shutil.copy(mine / "colour.tsv", run)
    open_with_tasks(page, run / "colour.tsv")
    page.set_input_files(MODEL, [run / "model.tar.gz", *run.glob("*_state_*")])
    expect(page.locator("#saved-list :checked")).to_have_count(1)
    report = start(page)
    expect(page.locator("h1")).to_have_text("model.tar.gz")
    assert checkpoint_names(report) == ["model_state_e1_b0.th", "final"]
    assert_repeats(report, run)


@pytest.mark.slow  # its jobs load torch
def test_a_trainers_folder_offers_its_checkpoints(page, mine):
    run = write_trainer_run(mine / "tagger")
    open_with_tasks(page, mine / "colour.tsv")
    drop(page, "model", run)
    expect(page.locator("#saved-list li")).to_have_text(["checkpoint-500", "checkpoint-1000"])
    expect(page.locator("#saved-list :checked")).to_have_count(0)
    expect(page.locator("#model-files")).not_to_contain_text("optimizer")
    page.check("#saved-list [value=checkpoint-1000]")
    assert fits_a_phone(page)
    report = start(page)
    expect(page.locator("h1")).to_have_text("tagger")
    assert checkpoint_names(report) == ["checkpoint-1000", "final"]
    assert_repeats(report, mine)


def test_files_with_one_name_stay_apart_and_get_their_folders(page, mine):
    tasks = [write_split_task(mine / name, shift) for shift, name in enumerate(["hue", "tone"])]
    open_with_tasks(page, *tasks[0].iterdir())
    page.set_input_files(OWN, list(tasks[1].iterdir()))
    expect(page.locator("#own-tasks article")).to_have_count(2)
    name_folders(page, "hue", "tone")
    expect(page.locator("#own-tasks")).to_contain_text("tone")

    page.uncheck("[name=auto]")
    page.set_input_files(MODEL, write_vectors(mine / "toy.vec"))
    page.click("#checkpoints summary")
    for step in (10, 2):
        (mine / f"step{step}").mkdir()
        file = write_vectors(mine / f"step{step}/toy.vec", signal=step / 5)
        page.set_input_files(CHECKPOINTS, file)
    expect(page.locator("#model-status")).to_contain_text("1/toy.vec, 2/toy.vec, final")
    name_folders(page, "step10", "step2")
    page.reload()
    report = start(page)
    assert checkpoint_names(report) == ["step2/toy.vec", "step10/toy.vec", "final"]
    assert [task["id"] for task in report["tasks"]] == ["hue", "tone"]
    assert_repeats(report, mine)


def test_a_corrected_table_replaces_the_earlier_one(page, mine):
    open_with_tasks(page, mine / "colour.tsv")
    page.set_input_files(OWN, write_task(mine / "colour.tsv", 900))
    expect(page.locator("#own-tasks")).to_contain_text("300")
    expect(page.locator("#own-files li")).to_have_count(1)


def test_folders_of_tasks_are_chosen_one_after_another(page, mine):
    open_with_tasks(page)
    for shift, name in enumerate(["hue", "tone"]):
        choose_folder(page, "own", write_split_task(mine / name, shift))
        expect(page.locator("#own-tasks")).to_contain_text(name)
    expect(page.locator("#own-tasks article")).to_have_count(2)


def upload_as(owner, file, name, role):
    upload = owner.announce(name, file.stat().st_size, role).headers["Location"][-36:]
    assert owner.send(upload, 0, file.read_bytes()).ok
    return upload


def test_the_api_takes_loose_parts_and_checkpoints_in_their_folders(owner, mine):
    write_trainer_run(mine)
    parts = [file for file in mine.glob("*.*") if file.suffix != ".tsv"]
    states = [*mine.glob("checkpoint-1000/*"), mine / "checkpoint-500/model.safetensors"]
    run = owner.start(
        kind="probe",
        language="Toy",
        model={"uploads": [owner.upload(file, "part") for file in parts]},
        checkpoints=[upload_as(owner, f, str(f.relative_to(mine)), "part") for f in states],
        task_uploads=[owner.upload(mine / "colour.tsv", "data")],
    )
    report = owner.report(run)
    assert owner.state(run)["name"] == "model.safetensors"
    assert checkpoint_names(report)[:2] == ["checkpoint-500/model.safetensors", "checkpoint-1000"]
    assert_repeats(report, mine)


def test_a_name_that_the_owner_gave_stays(site, owner, vectors, task):
    request = {"model": {"uploads": [owner.upload(vectors)]}, "language": "Toy"}
    request["task_uploads"] = [owner.upload(task, "data")]
    run, job = site.hold(lambda: owner.start(kind="probe", **request))
    owner.call("PATCH", f"/runs/{run}", json={"name": "Mine"})
    job.resume()
    assert owner.wait(run)["name"] == "Mine"


def test_only_its_owner_renames_an_upload_and_never_to_a_path(site, owner, vectors):
    address, name = f"/uploads/{(upload := owner.upload(vectors))}/filename", "../../up.vec"
    assert site.client().call("PUT", address, json={"filename": "x"}).status_code == 404
    assert owner.call("PUT", address, json={"filename": name}).status_code == 204
    report = owner.report(owner.start(kind="inspect", model={"uploads": [upload]}))
    assert report["name"] == "up.vec"


def test_the_command_builds_a_treebanks_in_sentence_tasks_first(owner, mine):
    row = "{0}\tword{1}\tword{1}\t{2}\t_\t_\t{3}\t{4}\t_\t_\n"
    tags = ("NOUN", "VERB", "ADJ")
    sentences = (
        "".join(
            row.format(place + 1, word, tags[word % 3], place, "dep" if place else "root")
            for place, word in enumerate((7 * number + 11 * n * n) % 599 for n in range(8))
        )
        for number in range(590)
    )
    (mine / "toy.conllu").write_text("\n".join(sentences) + "\n")
    request = {"model": {"uploads": [owner.upload(write_vectors(mine / "toy.vec"))]}}
    request["task_uploads"] = [
        owner.upload(mine / name, "data") for name in ("toy.conllu", "colour.tsv")
    ]
    report = owner.report(owner.start(kind="probe", language="Toy", contextual=True, **request))
    assert len(report["tasks"]) > 1
    assert_repeats(report, mine)


@pytest.mark.parametrize(
    ("arguments", "checkpoints"),
    [
        ("run --checkpoint run/checkpoint-1000/model.safetensors --checkpoint {}", 2),
        ("run.zip --checkpoint all", 2),
    ],
)
def test_a_server_gives_the_names_and_command_of_this_machine(site, mine, arguments, checkpoints):
    shutil.make_archive(write_trainer_run(mine / "run"), "zip", mine / "run")
    write_split_task(mine / "tone", 1)
    arguments = arguments.format(mine / "run/checkpoint-500/model.safetensors")
    options = f"--language Toy --task-dir colour.tsv --task-dir tone --server {site.url}"
    report = run_in(mine, f"linspector probe {arguments} {options}")
    assert len(report["checkpoints"]) == checkpoints + 1
    assert checkpoint_names(report)[0].startswith("checkpoint-500")
    assert str(mine) not in json.dumps(report)
    assert_repeats(report, mine)


def test_a_server_gets_the_word_list_beside_a_matrix(site, mine):
    rows = [line.split() for line in write_vectors(mine / "t.vec").read_text().splitlines()[1:]]
    (mine / "t.vec").unlink()
    np.save(mine / "toy.npy", np.array([row[1:] for row in rows], dtype=float))
    (mine / "words.txt").write_text("".join(f"{row[0]}\n" for row in rows))
    command = f"linspector probe toy.npy --language Toy --task-dir colour.tsv --server {site.url}"
    assert_repeats(run_in(mine, command), mine)


def test_the_examples_command_on_the_site_is_that_of_this_machine(site, mine):
    command = f"linspector probe {EXAMPLE_VECTORS} --language de --suite bundled --tasks case"
    remote = run_in(mine, f"{command} --server {site.url}")
    assert remote["command"] == run_in(mine, command)["command"]
    assert "linspector example --path" in remote["command"]
