"""The main path in Firefox. Playwright drives only its own build of it, so this uses Selenium."""

import json
import shutil

import pytest

from tests.samples import probe_request, write_vectors
from tests.site import LAB_HOST, wait_until

REPORT = "return fetch(`/api/v1${location.pathname}report`).then((answer) => answer.text())"


@pytest.fixture
def firefox():
    executable, driver = shutil.which("firefox-esr") or shutil.which("firefox"), "geckodriver"
    if not (executable and shutil.which(driver)):
        pytest.skip("needs Firefox and geckodriver on PATH")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = executable
    options.add_argument("-headless")
    options.set_preference("network.dns.localDomains", LAB_HOST)
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(shutil.which(driver))) as opened:
        opened.implicitly_wait(90)
        yield opened


@pytest.mark.slow
@pytest.mark.parametrize("host", ["127.0.0.1", LAB_HOST])
def test_upload_sifting_and_result(firefox, site, owner, task, tmp_path, host):
    def find(selector):
        return firefox.find_element("css selector", selector)

    large = write_vectors(tmp_path / "large.vec", filler=150_000)
    whole = owner.report(owner.start(**probe_request(owner, large, task)))
    firefox.get(f"http://{host}:{site.port}/")
    find("#language [value=de]")
    find("#language [value=other]").click()
    find("[name=other]").send_keys("Toy")
    find("#own-files input").send_keys(str(task))
    find("#model-step:enabled [name=auto]").send_keys(" ")
    find("#model-files input").send_keys(str(large))
    find("#start:enabled")
    assert "all that the tasks need" in find("#model-files li").text

    firefox.refresh()
    find("#start:enabled").send_keys(" ")
    find("#task-chart svg.highcharts-root")
    report = json.loads(firefox.execute_script(REPORT))
    assert (report["scores"], report["model"]) == (whole["scores"], whole["model"])
    firefox.back()
    assert wait_until(lambda: "To use large.vec" in firefox.page_source)
    assert find("[name=other]").get_property("value") == "Toy"
