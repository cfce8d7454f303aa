"""A form keeps what the user chose, says why it cannot start, and has no dead ends."""

import math
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import visit
from tests.linspector_web.test_flow import MODEL, OWN, bring_own_task, finish
from tests.probing.textcnn.planted import planted_corpus, planted_training, write_corpus
from tests.relay import Relay
from tests.samples import write_vectors
from tests.site import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def layered(tmp_path_factory):
    """A model with seven layers, which opens without torch."""
    planted_training().save_model(path := tmp_path_factory.mktemp("cnn") / "cnn.safetensors")
    return path


def started_by(page, action, kind, **refusal):
    """The request that `action` sends. It is refused, so the form stays as it is."""
    requests = []

    def refuse(route):
        if route.request.post_data_json["kind"] != kind:
            return route.fallback()
        requests.append(route.request.post_data_json)
        return route.fulfill(status=422, json={"detail": "Not now.", **refusal})

    page.route("**/api/v1/runs", refuse)
    action()
    expect(page.get_by_role("alert").filter(has_text="Not now.")).to_be_visible()
    page.unroute("**/api/v1/runs")
    return requests[0]


def request_of(page, kind, **refusal):
    return started_by(page, lambda: page.click("#start"), kind, **refusal)


def test_an_upload_that_is_resumed_starts_the_run_that_was_set_up(browser, site, task, tmp_path):
    large = write_vectors(tmp_path / "large.vec", filler=30_000)
    with Relay(site.port) as relay, visit(browser, relay.url) as page:
        bring_own_task(page, task)
        panel = page.locator("details", has=page.locator("[name=analyses]"))
        panel.locator("summary").click()
        page.check("[value=mdl]")
        panel.locator("summary").click()
        expect(panel.locator("summary")).to_contain_text("Description length", use_inner_text=True)
        relay.allow(1_200_000)
        page.set_input_files(MODEL, large)
        wait_until(relay.is_stalled)
        expect(page.locator("#start-reason")).to_have_text("Waiting for the upload of large.vec.")

        page.reload()
        expect(page.locator("#start-reason")).to_have_text("Choose large.vec again, or remove it.")
        expect(page.locator("[value=mdl]")).to_be_visible()
        relay.allow(math.inf)
        request = started_by(page, lambda: page.set_input_files(MODEL, large), "probe")
        assert (request["analyses"], request["language"]) == (["mdl"], "Toy")


def test_layers_and_tasks_outlast_a_wrong_hub_name_and_a_reload(page, task, layered, tmp_path):
    bring_own_task(page, [task, shutil.copy(task, tmp_path / "hue.tsv")])
    page.click("#no-own-tasks")
    expect(page.locator("#model-waits")).to_contain_text("Tick at least one of your own tasks")
    page.check("#own-tasks [value=hue]")
    page.set_input_files(MODEL, layered)
    page.click("#no-layer-tree")
    expect(page.locator("#start-reason")).to_have_text("Tick at least one layer.")
    page.click("#all-layer-tree")
    page.uncheck("#layer-tree [value=embedding]")
    before = request_of(page, "probe")
    assert (before["tasks"], len(before["layers"])) == (["hue"], 6)

    page.fill("[name=hub]", "not a name")
    page.click("#look-up")
    expect(page.locator("#model-problem")).to_contain_text("A name looks like")
    page.goto("/runs/")
    page.go_back()
    expect(page.locator("[name=hub]")).to_have_value("not a name")
    expect(page.locator("#model-problem")).to_be_visible()
    page.fill("[name=hub]", "")
    assert request_of(page, "probe") == before


def test_a_failed_run_starts_again_in_a_new_tab_without_an_upload(page, task, vectors):
    bring_own_task(page, task)
    page.uncheck("[name=auto]")
    page.select_option("[name=pooling]", "last", force=True)
    page.set_input_files(MODEL, vectors)
    expect(page.locator("#start")).to_be_enabled()

    def with_a_wrong_layer(route):
        route.continue_(post_data=route.request.post_data_json | {"layers": ["absent"]})

    page.route("**/api/v1/runs", with_a_wrong_layer, times=1)
    page.click("#start")
    expect(page.locator("main")).to_contain_text("Your uploads wait on the server for a day")

    tab, sent = page.context.new_page(), []
    tab.on("request", lambda request: sent.append(request.method))
    tab.goto(page.get_by_role("link", name="Start again").get_attribute("href"))
    expect(tab.locator("#problem")).to_contain_text("absent")
    expect(tab.locator("[name=pooling]")).to_be_visible()
    with tab.expect_request(lambda request: '"probe"' in (request.post_data or "")) as started:
        tab.click("#start")
    finish(tab)
    assert (started.value.post_data_json["pooling"], "PATCH" in sent) == ("last", False)
    tab.go_back()
    expect(tab.locator("#model-files")).to_contain_text("To use toy.vec once more")
    expect(tab.locator("#own-files p")).to_be_visible()


def test_the_textcnn_form_keeps_its_settings_and_marks_a_wrong_one(page, tmp_path):
    page.goto("/textcnn/")
    expect(page.locator("#start-reason")).to_have_text("Choose a corpus.")
    page.set_input_files("#corpus-file input", write_corpus(tmp_path / "c.txt", planted_corpus()))
    page.click("#options summary")
    page.fill("[name=kernels]", "1000")
    expect(page.locator("[name=kernels]")).to_have_accessible_description(
        "Value must be less than or equal to 256."
    )
    expect(page.locator("#start-reason")).to_have_text("Correct “Kernels in a set”.")
    page.fill("[name=kernels]", "5")
    expect(page.locator("#corpus-preview")).to_contain_text("600 rows")
    page.reload()
    expect(page.locator("[name=kernels]")).to_be_visible()
    expect(page.locator("#start")).to_be_enabled()
    page.click("#options summary")
    assert request_of(page, "textcnn", field="seed")["kernels"] == 5
    expect(page.locator("[name=seed]")).to_be_focused()
    expect(page.locator("[name=seed]")).to_have_accessible_description("Not now.")


def test_units_in_another_language_and_a_preview_that_is_tried_again(page, task, layered):
    page.goto("/textcnn/")
    expect(page.locator("#start-reason")).to_have_text("Choose a corpus.")
    page.check("[name=mode][value=task]")
    page.select_option("[name=language]", "de")
    page.select_option("[name=task]", "bundled/gender")
    expect(page.locator("#start-reason")).to_have_text("Choose a model.")
    page.reload()
    expect(page.locator("[name=task]")).to_have_value("bundled/gender")
    expect(page.locator("#start-reason")).to_have_text("Choose a model.")
    page.select_option("[name=language]", "other")
    page.fill("[name=other]", "x" * 61)
    expect(page.locator("#other")).to_contain_text("at most 60 characters")
    page.fill("[name=other]", "Toy")
    page.route("**/api/v1/runs", lambda route: route.fulfill(status=429), times=1)
    page.set_input_files("#units-task input", task)
    page.get_by_role("button", name="Try again").click()
    page.set_input_files(MODEL, layered)
    page.select_option("[name=layer]", "L1-4")
    page.reload()
    request = request_of(page, "units")
    assert (request["language"], request["layers"]) == ("Toy", ["L1-4"])


def test_english_opens_on_the_fuller_suite_and_all_classes_can_be_seen(page, tmp_path):
    page.goto("/")
    page.select_option("#language", "en")
    expect(page.locator("[name=suite][value=bundled]")).to_be_checked()
    (many := tmp_path / "many.tsv").write_text("".join(f"w{n}\tc{n % 14}\n" for n in range(1400)))
    page.set_input_files(OWN, many)
    page.click("#own > summary")
    page.get_by_text("6 more classes").click()
    expect(page.locator("#own-tasks .balance bdi:visible")).to_have_count(14)
