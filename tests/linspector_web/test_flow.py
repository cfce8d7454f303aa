"""The guided flow, in real Chromium."""

import math
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from probing_data.example import EXAMPLE_VECTORS
from tests.browser import fits_a_phone, visit
from tests.relay import Relay
from tests.samples import write_vectors
from tests.site import Site, wait_until

MODEL, OWN = "#model-files input", "#own-files input"


def bring_own_task(page, task, language="Toy"):
    page.goto("/")
    expect(page.locator("#language option[value=de]")).to_be_attached()
    page.select_option("#language", "other")
    page.fill("[name=other]", language)
    page.set_input_files(OWN, task)
    expect(page.locator(MODEL)).to_be_enabled()


def finish(page):
    expect(page.locator("#task-chart svg.highcharts-root")).to_be_visible()
    return page.locator("#scores tbody tr:visible")


@pytest.mark.slow
def test_real_vectors_go_from_upload_to_a_link_that_others_can_read(
    page, browser, site, german_vectors
):
    page.goto("/")
    expect(page.locator(MODEL)).to_be_disabled()
    page.select_option("#language", "de")
    expect(page.locator("#tasks input:checked")).to_have_count(11)
    assert fits_a_phone(page)
    page.set_input_files(MODEL, german_vectors)
    rows = finish(page)
    expect(rows).to_have_count(11)
    expect(rows.first).to_contain_text(re.compile(r"Case\s*0\.80\d"))
    expect(page.locator("#task-chart")).to_contain_text("Majority")
    assert fits_a_phone(page)
    page.locator("#scores").get_by_role("button", name="Accuracy").press("Enter")
    expect(rows.first).to_contain_text("Pseudoword")
    with visit(browser, site.url) as visitor:
        visitor.goto(page.url)
        expect(finish(visitor)).to_have_count(11)
        expect(visitor.locator("#delete")).to_have_count(0)


@pytest.mark.slow
def test_with_no_network_the_bundled_suite_is_offered_and_the_example_runs(browser, tmp_path):
    unreachable = {"LINSPECTOR_DATA_MIRROR": "http://127.0.0.1:1"}
    with Site(tmp_path / "home", **unreachable) as site, visit(browser, site.url) as page:
        page.goto("/")
        page.select_option("#language", "de")
        expect(page.locator("#language-notice")).to_contain_text("cannot be reached")
        expect(page.locator("[name=suite][value=bundled]")).to_be_checked()
        expect(page.locator(MODEL)).to_be_enabled()
        page.click("#example")
        assert finish(page).count() >= 8
        expect(page.locator(".eyebrow").first).to_contain_text("bundled")
        page.goto("/tasks/?language=ru&suite=bundled")
        expect(page.locator(".task-card .balance").nth(7)).to_be_attached()
        assert fits_a_phone(page)


def test_a_mirror_that_lacks_some_tasks_offers_the_others(page, shared):
    page.goto("/")
    page.select_option("#language", "de")
    page.check("[name=suite][value=contextual]")
    expect(page.locator("#language-notice")).to_contain_text("Some of the contextual tasks")
    expect(page.locator("#tasks input")).to_have_count(2)


@pytest.mark.slow
def test_an_upload_outlasts_a_dropped_connection_and_a_reload(browser, site, task, tmp_path):
    large = write_vectors(tmp_path / "large.vec", filler=90_000)  # 6 MB
    with Relay(site.port) as relay, visit(browser, relay.url) as page:
        bring_own_task(page, task)
        offsets = []
        page.on(
            "request",
            lambda sent: sent.method == "PATCH" and offsets.append(sent.headers["upload-offset"]),
        )
        relay.allow(2_300_000)
        page.set_input_files(MODEL, large)
        wait_until(relay.is_stalled)
        row = page.locator("#model-files li")
        expect(row).to_contain_text(re.compile(r"MB of .*B/s · .* left"))
        relay.cut()
        expect(row).to_contain_text("connection was lost")
        relay.allow(1_500_000)
        wait_until(relay.is_stalled)
        expect(row).to_contain_text("MB of")

        page.reload()
        expect(row).to_contain_text("Choose this file again")
        expect(page.locator("#own-tasks")).to_contain_text("colour")
        relay.allow(math.inf)
        page.set_input_files(MODEL, large)
        expect(finish(page)).to_contain_text("0.98")
    assert offsets.count("0") == 1
    assert int(offsets[-1]) > 2_300_000


def test_a_reload_during_an_outage_keeps_the_uploads(page, task):
    bring_own_task(page, task)
    page.route("**/uploads/*", lambda route: route.fulfill(status=503), times=1)
    page.reload()
    expect(page.locator("#own-tasks")).to_contain_text("colour")


def test_selecting_all_tasks_keeps_all_of_the_users_own(page, task, tmp_path):
    page.goto("/")
    page.select_option("#language", "de")
    page.check("[name=suite][value=bundled]")
    page.click("#own summary")
    page.set_input_files(OWN, [task, shutil.copy(task, tmp_path / "case.tsv")])
    expect(page.locator("#own-tasks article")).to_have_count(2)
    page.click("#all-tasks")
    expect(page.locator("#tasks [value=case]")).not_to_be_checked()


def test_a_wrong_file_is_refused_and_a_dropped_one_takes_its_place(page, task, vectors):
    bring_own_task(page, task)
    pdf = {"name": "paper.vec", "mimeType": "text/plain", "buffer": b"%PDF-1.7 " * 300_000}
    page.set_input_files(MODEL, pdf)
    expect(page.locator("#model-files [role=alert]")).to_contain_text("PDF")
    dropped = page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "<img src=x>.vec"));
            return transfer;
        }""",
        vectors.read_text(),
    )
    page.dispatch_event("#model-files .drop-zone", "drop", {"dataTransfer": dropped})
    finish(page)
    expect(page.locator("h1")).to_have_text("<img src=x>.vec")


def test_a_failed_run_shows_its_cause(page, task, vectors):
    vectors.write_text(vectors.read_text()[:-12])
    bring_own_task(page, task)
    page.set_input_files(MODEL, vectors)
    expect(page.get_by_role("alert").filter(has_text="cut short")).to_contain_text("again")
    page.on("dialog", lambda question: question.accept())
    page.click("#delete")
    expect(page.locator("main")).to_contain_text("None yet")


def test_a_first_probe_by_keyboard_alone(page, tmp_path):
    def tab_to(selector):
        expect(page.locator(selector).first).to_be_enabled()
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    page.on("filechooser", lambda chooser: chooser.set_files(EXAMPLE_VECTORS))
    page.goto("/")
    expect(page.locator("#language option[value=de]")).to_be_attached()
    tab_to("#language")
    page.keyboard.type("German")
    expect(page.locator(MODEL)).to_be_enabled()
    tab_to("[name=suite]")
    page.keyboard.press("ArrowLeft")
    tab_to(MODEL)
    page.keyboard.press("Enter")
    assert finish(page).count() >= 8
    tab_to(".menu summary")
    page.keyboard.press("Enter")
    tab_to(".menu a")
    page.keyboard.press("Escape")
    expect(page.locator(".menu a").first).to_be_hidden()
    expect(page.locator(".menu summary")).to_be_focused()


@pytest.mark.parametrize("address", ["/", "/textcnn/"])
def test_a_hub_name_is_looked_up_on_enter(page, task, address):
    bring_own_task(page, task)
    page.goto(address)
    if address != "/":
        page.check("[name=mode][value=task]")
    page.fill("[name=hub]", "not a name")
    page.press("[name=hub]", "Enter")
    expect(page.get_by_role("alert").filter(has_text="A name looks like")).to_be_visible()


def test_a_task_with_a_wrong_row_is_refused_by_its_line(page, task):
    task.write_text(task.read_text().replace("word7\tgreen", "word7"))
    page.goto("/")
    page.select_option("#language", "de")
    page.select_option("#language", "other")
    page.fill("[name=other]", "Toy")
    page.set_input_files(OWN, task)
    expect(page.locator("#own-problem")).to_contain_text("colour.tsv, line 8")
    expect(page.locator(MODEL)).to_be_disabled()


def test_reloading_a_run_starts_nothing_and_cancelling_ends_it(page, site, task, vectors):
    bring_own_task(page, task)
    page.uncheck("[name=auto]")
    page.set_input_files(MODEL, vectors)
    expect(page.locator("#start")).to_be_enabled()
    site.cancel_runs()
    site.hold(lambda: page.click("#start"))
    page.wait_for_url("**/runs/*/")
    page.reload()
    page.click("#cancel")
    expect(page.locator("h1")).to_have_text("The run was cancelled")
    page.goto("/runs/")
    expect(page.locator("tbody tr")).to_have_count(1)


def test_an_archive_of_several_vector_files_lets_the_user_choose(page, task, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for dimensions in (4, 6):
            path = write_vectors(tmp_path / f"toy.{dimensions}d.txt", dimensions=dimensions)
            archive.write(path, path.name)
    bring_own_task(page, task)
    page.set_input_files(MODEL, tmp_path / "both.zip")
    page.check("[name=member][value='toy.6d.txt']")
    page.click("#start")
    finish(page)
    expect(page.locator("main")).to_contain_text("vectors (6)")


@pytest.mark.slow
def test_checkpoints_are_ordered_and_a_foreign_one_is_refused(page, task, vectors, tmp_path):
    bring_own_task(page, task)
    page.click("#checkpoints summary")
    page.set_input_files(MODEL, vectors)
    page.set_input_files(
        "#checkpoint-files input", write_vectors(tmp_path / "alien.vec", dimensions=5)
    )
    expect(page.locator("#model-problem")).to_contain_text("alien.vec belongs to another model")
    page.get_by_role("button", name="Remove alien.vec").click()
    epochs = [write_vectors(tmp_path / f"epoch{n}.vec", signal=n / 10) for n in range(1, 21)]
    page.set_input_files("#checkpoint-files input", epochs[::-1])
    expect(page.locator("#model-status")).to_contain_text("epoch9.vec, epoch10.vec")
    page.click("#start")
    finish(page)
    expect(page.locator("#checkpoints")).to_contain_text("epoch20.vec")
    expect(page.locator("#epoch-chart svg.highcharts-root")).to_be_attached()


@pytest.mark.slow
def test_faroese_goes_from_a_unimorph_file_to_a_polar_chart(page, shared, tmp_path):
    lexicon = shared / "corpora/unimorph/fao"
    forms = sorted({line.split("\t")[1] for line in lexicon.read_text().splitlines() if line})
    endings = "".join(f"{form} {ord(form[-1])} {ord(form[-2:][0])} {len(form)}\n" for form in forms)
    (tmp_path / "fo.vec").write_text(endings)
    bring_own_task(page, lexicon, "Faroese")
    expect(page.locator("#own-tasks")).to_contain_text("Genitive")
    page.set_input_files(MODEL, tmp_path / "fo.vec")
    assert finish(page).count() >= 8
    expect(page.locator("#task-chart .highcharts-radial-axis").first).to_be_attached()


@pytest.mark.slow
def test_a_models_layers_are_offered_as_a_tree(page, shared):
    folder = shared / "allennlp/de_simple_tagger_2.10.1"
    page.goto("/")
    page.select_option("#language", "de")
    page.click("#no-tasks")
    page.check("#tasks [value=case]")
    page.set_input_files(MODEL, folder / "model.tar.gz")
    expect(page.locator("#layer-tree > li > label [value=encoder]")).to_be_checked()
    expect(page.locator("#layer-tree ul input").first).not_to_be_checked()
    page.click("#checkpoints summary")
    page.set_input_files("#checkpoint-files input", sorted(folder.glob("model_state*.th")))
    expect(page.locator("#model-status")).to_contain_text("Checkpoints in order")
    assert fits_a_phone(page)
    page.click("#start")
    finish(page)
    page.select_option("#layer", "encoder")
    expect(page.locator("#scores tbody tr:visible")).to_contain_text("encoder")
