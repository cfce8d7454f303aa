"""Studies on the real site."""

import json
import subprocess
import sys

import pytest
import requests

import probing
from tests.linspector_web.language_models import SECRET, write_lab
from tests.linspector_web.studies import Lab
from tests.samples import EXAMPLE, probe_request, write_task, write_vectors
from tests.site import wait_until

SETTINGS = {
    "LINSPECTOR_CACHE_GB": "1",
    "LINSPECTOR_VECTOR_RUNS": "1",
    "LINSPECTOR_PROXIES": "1",
    "LINSPECTOR_LEASE_SECONDS": "6",
    "LINSPECTOR_HUB_MODELS": "off",
}
slow = pytest.mark.slow


@pytest.fixture
def lab(embedded, tmp_path):
    return Lab(embedded, tmp_path)


@pytest.mark.slow
def test_the_command_gives_the_same_folder_with_a_server_and_leaves_no_file_there(lab):
    write_vectors(lab.folder / "one.vec", signal=2)
    for code, signal in (("de", 1), ("fi", 0.5)):
        write_vectors(lab.folder / f"cc.{code}.vec", signal=signal)
        write_task(lab.folder / f"colour_{code}.tsv")
    command = [sys.executable, "-m", "linspector_cli", "study", "--transfer", "-l", "de", "fi"]
    command += ["--model", "one.vec", "cc.{language}.vec", "--task-dir", "colour_{language}.tsv"]

    def run(out, *more):
        done = subprocess.run(
            [*command, "--out", out, *more], cwd=lab.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        files = filter(lambda path: path.is_file(), (lab.folder / out).rglob("[!.]*"))
        return done, {str(it.relative_to(lab.folder / out)): it.read_bytes() for it in files}

    (_, here), (done, there) = run("here"), run("there", "--server", lab.site.url)
    assert here.keys() == there.keys()
    assert len(json.loads(there["study.json"])["transfer"]) == 8
    for name in here:
        assert here[name] == there[name], name
    link = done.stderr.partition("The study's page: ")[2].split()[0]
    assert "cc.{language}.vec" in requests.get(link, timeout=30).text
    wait_until(lambda: not lab.site.files())


def test_all_bad_input_is_named_together_and_nothing_starts(lab):
    before = lab.uploads()
    (lab.folder / "notes.bin").write_bytes(b"\0\1 no model")
    models = [
        {"hub": "nobody/nothing"},
        lab.family("de"),
        lab.model("a.vec") | {"name": "twin"},
        lab.model("b.vec") | {"name": "twin"},
        {"uploads": [lab.owner.upload(lab.folder / "notes.bin", "part")]},
    ]
    study = lab.start(*models, languages=["de", "fi"], tasks_by_language=lab.tasks("de"))
    state = lab.owner.wait(study)
    assert state["status"] == "failed"
    for part in (
        "5 problems",
        "nobody/nothing: This server does not fetch",
        "cc.{language}.vec: There is no file for Finnish",
        "2 models are called twin",
        "notes.bin: ",
        "Finnish: There is no file of your tasks",
    ):
        assert part in state["error"]
    assert not lab.cells(study)
    assert len(lab.uploads() - before) == 5
    lab.owner.call("DELETE", f"/runs/{study}")
    assert lab.uploads() <= before


def test_a_plan_says_what_would_run_and_too_much_is_refused_at_once(lab):
    request = {"models": [{"example": True}], "suite": "bundled"}
    request |= {"languages": ["de", "English"], "tasks": ["case", "number"]}
    plan = lab.owner.report(lab.owner.start(kind="study.plan", **request))
    assert [run["tasks"] for run in plan["runs"]] == [["case", "number"], ["number"]]
    assert plan["skipped"] == [{"language": "en", "task": "case"}]
    request |= {"kind": "study", "models": [{"example": True}] * 501}
    assert "limit is 1,000" in lab.owner.call("POST", "/runs", json=request).json()["detail"]
    assert lab.owner.call("POST", "/runs", json={"kind": "study.gather"}).status_code == 422


@slow
def test_a_cell_is_a_run_of_its_own_and_shared_and_deleted_only_with_its_study(lab):
    study = lab.start(lab.model("a.vec"))
    lab.owner.report(study)
    request = probe_request(lab.owner, lab.folder / "a.vec", lab.folder / "colour_de.tsv")
    alone = lab.owner.start(**request | {"language": "de", "tasks": ["colour_de"]})
    cell, guest = lab.cells(study)[0]["run"], lab.site.client()
    assert lab.owner.report(cell) == lab.owner.report(alone)
    assert [run["id"] for run in lab.owner.call("GET", "/runs").json()] == [alone, study]

    page = requests.get(f"{lab.site.url}/runs/{study}/cells/0/", timeout=30)
    assert page.url.endswith(f"/runs/{cell}/")
    exports = (guest.call("GET", f"/runs/{it}/exports/html") for it in (study, cell))
    for answer in (page, guest.call("GET", f"/runs/{study}/report"), *exports):
        assert answer.ok
        assert "word59" not in answer.text
    assert guest.report(study) == lab.owner.report(study)
    assert guest.call("GET", f"/runs/{study}/figure").content.startswith(b"%PDF")
    assert guest.call("POST", f"/runs/{study}/additions", json={}).status_code == 404
    details = f"/runs/{cell}/details/task-0"
    assert guest.call("GET", details).status_code == 403
    assert lab.owner.call("PATCH", f"/runs/{cell}", json={"shares_text": True}).status_code == 409
    assert lab.owner.call("DELETE", f"/runs/{cell}").status_code == 409
    lab.owner.call("PATCH", f"/runs/{study}", json={"shares_text": True})
    assert guest.call("GET", details).ok

    assert lab.owner.call("DELETE", f"/runs/{study}").status_code == 204
    assert guest.call("GET", f"/runs/{cell}").status_code == 404
    assert not (lab.site.home / "artifacts" / cell).exists()


@slow
def test_a_model_and_a_language_are_added_later_and_only_what_is_missing_runs(setup, tmp_path):
    lab = Lab(setup, tmp_path)
    study = lab.start(lab.family("de"))
    lab.owner.report(study)
    first = lab.cells(study)
    new = [lab.model("new.vec", 4)]
    assert "tasks were deleted after use" in lab.add(study, models=new)
    other = lab.tasks("de", words=300)
    assert "not the task files" in lab.add(study, models=new, tasks_by_language=other)
    assert (lab.owner.state(study)["status"], lab.cells(study)) == ("done", first)

    assert not lab.add(study, models=new, tasks_by_language=lab.tasks("de"))
    assert lab.owner.report(study)["ranking"][0]["model"] == "new.vec"
    more = {"languages": ["fi"], "tasks_by_language": lab.tasks("fi")}
    family = lab.family("fi")
    error = lab.add(study, models=[family, lab.model("new.vec", 1)], **more)
    assert "another model called new.vec" in error
    assert not lab.add(study, models=[family, lab.model("new.vec", 4)], **more)
    assert len(lab.owner.report(study)["cells"]) == 4
    assert lab.cells(study)[:1] == first
    assert lab.owner.state(study)["name"] == "2 models in 2 languages"


@slow
def test_gathered_runs_may_be_deleted_and_a_model_is_then_probed_as_they_were(lab):
    runs = [lab.owner.start(**EXAMPLE, seed=3) for _ in range(2)]
    scores = [lab.owner.report(run)["scores"] for run in runs]
    twice = lab.owner.start(kind="study", runs=[{"run": run} for run in runs])
    assert "different names" in lab.owner.wait(twice)["error"]
    named = [{"run": run, "name": name} for run, name in zip(runs, "ab", strict=True)]
    lab.owner.report(study := lab.owner.start(kind="study", runs=named))
    for run in runs:
        lab.owner.call("DELETE", f"/runs/{run}")
    assert not lab.add(study, models=[{"example": True, "name": "c"}])
    assert [each["rank"] for each in lab.owner.report(study)["ranking"]] == [1, 1, 1]
    assert [lab.owner.report(it["run"])["scores"] for it in lab.cells(study)] == [scores[0]] * 3


@slow
def test_a_study_of_minimal_pairs_has_the_librarys_cells_and_keeps_its_sentences_private(lab):
    model, pairs = write_lab(lab.folder) / "model.zip", lab.folder / "mine.csv"
    command = [sys.executable, "-m", "linspector_cli", "study", "--server", lab.site.url]
    command += ["--model", model, "--pairs", pairs, "-l", "en", "--out", lab.folder / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    cells = probing.Study.load(lab.folder / "out/study.json").cells
    assert cells
    assert cells == probing.study([model], "en", pairs=[pairs]).cells
    link = done.stderr.partition("The study's page: ")[2].split()[0]
    for page in (requests.get(it, timeout=30) for it in (link, f"{link}cells/0/")):
        assert page.ok
        assert SECRET not in page.text


@slow
def test_a_failed_cell_stops_no_other_and_only_its_owner_reads_why(lab):
    broken = write_vectors(lab.folder / "broken.vec", filler=20_000)
    broken.write_bytes(broken.read_bytes()[:1_200_000])
    study = lab.start({"uploads": [lab.owner.upload(broken)]}, lab.model("good.vec"))
    report = lab.owner.report(study)
    assert [run["status"] for run in report["runs"]] == ["failed", "done"]
    assert "broken.vec" in report["runs"][0]["error"]
    assert lab.site.client().report(study)["runs"][0]["error"].startswith("The run failed.")
    done = lab.cells(study)[1]
    assert "deleted after use" in lab.add(study)
    assert not lab.add(study, models=[lab.model("broken.vec")], tasks_by_language=lab.tasks("de"))
    assert len(lab.owner.report(study)["ranking"]) == 2
    assert lab.cells(study)[1] == done


@slow
def test_a_study_outlasts_kills_and_is_cancelled_as_a_whole(setup, tmp_path):
    lab = Lab(setup, tmp_path)
    before = len(lab.uploads())
    _, blocker = setup.hold(lambda: lab.owner.start(**EXAMPLE))
    models = [lab.model("a.vec"), lab.model("b.vec")]
    study = lab.start(*models, languages=["de", "fi"], transfer=True)
    wait_until(lambda: lab.cells(study))
    _, job = setup.hold(blocker.resume)
    job.kill()
    wait_until(lambda: len(lab.uploads()) == before + 3)  # a's cells and transfer have ended
    assert [cell["status"] for cell in lab.cells(study)][:2] == ["done", "done"]
    assert lab.owner.call("POST", f"/runs/{study}/cancel").json()["status"] == "cancelled"
    assert len(lab.uploads()) == before

    def gathered():
        report = lab.owner.call("GET", f"/runs/{study}/report").json()
        return report.get("transfer_errors") and report

    report = wait_until(gathered)
    assert {entry["model"] for entry in report["transfer"]} == {"a.vec"}
    assert "cancelled" in report["runs"][3]["error"]
    wait_until(lambda: not list((setup.home / "work").iterdir()))
    again = {"models": [lab.model("b.vec")], "tasks_by_language": lab.tasks("de", "fi")}
    assert not lab.add(study, **again)
    assert len(lab.owner.report(study)["transfer"]) == 8


@slow
def test_a_large_study_takes_turns_with_its_owners_runs_and_others(setup):
    owner, other = setup.client("192.0.2.1"), setup.client("192.0.2.2")
    _, job = setup.hold(lambda: setup.client("192.0.2.3").start(**EXAMPLE))
    models = [{"example": True, "name": f"model {number}"} for number in range(20)]
    study = owner.start(kind="study", models=models, languages=["all"])
    wait_until(lambda: owner.state(study)["step"] != "Checking the study")
    assert owner.state(study)["step"] == "0 of 560 runs have ended"
    runs = [(other, other.start(**EXAMPLE)), *((owner, owner.start(**EXAMPLE)) for _ in "ab")]
    assert [client.state(run)["place_in_line"] for client, run in runs] == [2, 3, 5]
    assert len(owner.call("GET", "/runs").json()) == 3
    assert owner.call("DELETE", f"/runs/{study}").status_code == 204
    job.resume()
    assert owner.report(runs[-1][1])["scores"]
