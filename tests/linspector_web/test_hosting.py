"""The site beside real servers: PostgreSQL, RabbitMQ, nginx, and docker compose's own parser."""

import os
import subprocess
import sys
import time
from operator import itemgetter
from pathlib import Path

import pytest
import requests

from tests.compose import compose_site, services
from tests.conftest import ROOT
from tests.samples import probe_request, write_vectors
from tests.servers import USER, RabbitMQ, accepts, find_program
from tests.site import Client, Site, free_port, wait_until


@pytest.mark.slow
def test_a_whole_run_on_postgresql_and_rabbitmq(tmp_path, long_run):
    with compose_site(tmp_path) as site:
        owner = site.client()
        request = probe_request(owner, **long_run)
        run, job = site.hold(lambda: owner.start(**request))

        def shows_progress():
            job.resume()  # for a moment only, so that it cannot end before its progress is stored
            time.sleep(0.02)
            job.suspend()
            return owner.state(run)["step"] not in ("", "Starting")

        assert wait_until(shows_progress)
        job.resume()
        assert owner.report(run)["scores"][0]["accuracy"] > 0.4
        wait_until(lambda: not site.files())
        assert not list(site.home.glob("*.sqlite3")) + list(site.home.glob("queue/*"))


@pytest.mark.slow
def test_a_run_waits_for_a_brokers_first_worker_and_through_a_wrong_password(tmp_path):
    with RabbitMQ("right") as broker:
        for password in ("right", "wrong"):
            url = f"amqp://{USER}:{password}@127.0.0.1:{broker.port}//"
            site = Site(tmp_path / password, CELERY_BROKER_URL=url).start("--only", "web")
            try:
                owner = wait_until(site.client)
                # The broker's refusal of one message shows only with a later one.
                for _ in range(5):
                    run = owner.start(kind="prepare", language="de", suite="bundled")
                health = requests.get(f"{site.url}/health").json()
                assert health["broker"] is (password == "right")
                assert ("out of reach" in site.log.read_text()) is (password == "wrong")
                if password == "right":
                    site.start("--only", "worker")
                    assert owner.report(run)["tasks"]
            finally:
                site.stop()


def test_compose_publishes_only_the_web_port_and_can_scale_workers():
    found = services()
    assert [name for name, service in found.items() if service.get("ports")] == ["web"]
    assert all("healthcheck" in found[name] for name in found.keys() - {"secrets"})
    assert "container_name" not in found["worker"]
    assert found["worker"]["environment"] == found["web"]["environment"]


def test_only_the_gpu_profile_builds_torch_with_cuda():
    assert "gpu-worker" not in services()
    found = services("--profile", "gpu")
    gpu = found["gpu-worker"]
    assert (gpu["command"][-2:], gpu["build"]["args"]) == (["-Q", "models"], {"TORCH_INDEX": ""})
    assert gpu["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
    assert (gpu["environment"], gpu["volumes"]) == itemgetter("environment", "volumes")(
        found["web"]
    )


@pytest.mark.slow
def test_an_upload_and_a_run_through_nginx_with_tls(tmp_path, task, monkeypatch):
    nginx, port = find_program("nginx", "usr/sbin"), free_port()
    certificate = (
        "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    )
    names = ["-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(["openssl", *certificate.split(), *names], cwd=tmp_path, check=True)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "cert.pem"))
    url = f"https://localhost:{port}"
    with Site(tmp_path / "home", LINSPECTOR_URL=url) as site:
        documented = (ROOT / "docs/nginx.conf").read_text().replace(":8000", f":{site.port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
            + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem;"
            + f"ssl_certificate_key key.pem;\n{documented} }} }}"
        )
        site.started.append(
            subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        )
        wait_until(lambda: accepts(port))
        owner, large = Client(url), write_vectors(tmp_path / "large.vec", filler=100_000)
        assert owner.report(owner.start(**probe_request(owner, large, task)))["scores"]
        front = requests.get(url)
        assert "max-age" in front.headers["Strict-Transport-Security"]
        assert all(cookie.secure for cookie in front.cookies)


@pytest.mark.slow
def test_the_api_keeps_to_its_openapi_document(tmp_path, vectors, task):
    unlimited = {"LINSPECTOR_REQUESTS_PER_MINUTE": "1000000", "LINSPECTOR_HUB_MODELS": "off"}
    with Site(tmp_path / "home", **unlimited) as site:
        owner = site.client()
        # With real ids, requests get past the lookup to the logic behind it.
        owner.report(run := owner.start(**probe_request(owner, vectors, task)))
        upload = owner.announce("a.vec", 10**6, "part").headers["Location"][-36:]
        (tmp_path / "schemathesis.toml").write_text(
            f'[[operations]]\nexclude-method = "DELETE"\n'
            f'parameters = {{ run_id = "{run}", upload_id = "{upload}" }}\n'
        )
        (tmp_path / "hooks.py").write_text(
            "from schemathesis import serializer\n"
            "serializer.alias('application/offset+octet-stream', 'application/octet-stream')\n"
        )
        checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
        result = subprocess.run(
            [
                Path(sys.executable).with_name("schemathesis"),
                *("run", f"{owner.url}/openapi.json", "--checks", checks),
                *("--header", f"Authorization: Bearer {owner.token}"),
                *("--header", "Tus-Resumable: 1.0.0"),
                *("--max-examples", "20", "--seed", "1", "--phases", "coverage,fuzzing"),
            ],
            cwd=tmp_path,
            env={**os.environ, "SCHEMATHESIS_HOOKS": "hooks"},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout[-6000:]
        assert "Traceback" not in site.log.read_text()
