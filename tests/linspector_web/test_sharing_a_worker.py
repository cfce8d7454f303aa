"""Jobs that download slowly or need much memory, beside others."""

import pytest
import torch

from tests.probing.sources.hub.mock import MODEL, serving
from tests.probing.sources.neural import tiny
from tests.samples import EXAMPLE, FOR_MODELS
from tests.site import Site, wait_until

pytestmark = pytest.mark.slow


def test_a_slow_download_frees_the_slot_and_then_waits_for_it(tmp_path):
    tiny.save(folder := tmp_path / "model")
    with serving({"main": folder}) as hub:
        hub.stalled_file = "config.json"
        own_hub = {"HF_ENDPOINT": hub.address, "HF_HOME": str(tmp_path / "hf")}
        with Site(tmp_path / "home", HF_HUB_OFFLINE="0", **own_hub) as site:
            owner = site.client()
            slow = owner.start(**EXAMPLE | {"model": {"hub": MODEL}})
            wait_until(lambda: any("config.json" in path for path in hub.requests))
            quick, job = site.hold(lambda: owner.start(**FOR_MODELS))
            hub.released.set()
            wait_until(lambda: "Waiting" in owner.state(slow)["step"])
            job.resume()
            assert owner.report(quick)["scores"]
            assert owner.report(slow)["scores"]


def test_jobs_that_do_not_fit_together_run_one_after_the_other(tmp_path):
    with Site(tmp_path / "home", LINSPECTOR_JOB_MEMORY_GB="0.7") as site:
        (site.home / "ballast").write_text(str(400 * 10**6))
        owner = site.client()
        older, job = site.hold(lambda: owner.start(**FOR_MODELS))
        younger = owner.start(**EXAMPLE)
        wait_until(lambda: f"{younger}: crowdedout" in site.log.read_text())
        job.resume()
        assert owner.report(older)["scores"]
        assert owner.report(younger)["scores"]
        assert site.log.read_text().count("crowdedout") == 1


@pytest.mark.skipif(torch.backends.mps.is_available(), reason="needs a device that is not there")
def test_jobs_run_on_the_workers_device(tmp_path):
    tiny.save(folder := tmp_path / "model")
    with Site(tmp_path / "home", LINSPECTOR_DEVICE="mps") as site:
        owner = site.client()
        uploads = [owner.upload(file, "part") for file in folder.iterdir()]
        run = owner.start(**EXAMPLE | {"model": {"uploads": uploads}})
        assert "no Apple GPU" in owner.wait(run)["error"]
