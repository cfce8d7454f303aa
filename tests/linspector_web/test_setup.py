"""Starting, stopping and configuring the site."""

import os
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
import requests

from linspector_web.config import startup
from tests.conftest import ROOT
from tests.samples import probe_request
from tests.servers import accepts
from tests.site import Site, wait_until


def manage(tmp_path, *arguments, **environment):
    environment = {**os.environ, "LINSPECTOR_HOME": str(tmp_path), **environment}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    command = [sys.executable, ROOT / "manage.py", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    arguments = ("check", "--deploy", "--fail-level", "WARNING")
    assert manage(tmp_path, *arguments, LINSPECTOR_URL="https://probe.example.org").returncode == 0
    assert manage(tmp_path, *arguments).returncode == 1


def test_the_migrations_match_the_models(tmp_path):
    assert manage(tmp_path, "makemigrations", "--check", "--dry-run").returncode == 0


def test_each_installation_has_a_private_key_of_its_own(tmp_path, site):
    manage(tmp_path, "check")
    assert (tmp_path / "secret").read_text() != (site.home / "secret").read_text()
    assert (tmp_path / "secret").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("name", ["LINSPECTOR_DEBUG", "LINSPECTOR_MAX_UPLOAD_GB", "LINSPECTOR_URL"])
def test_a_malformed_setting_stops_start_up(linspector, name):
    result = linspector("serve", "--only", "worker", **{name: "perhaps"})
    assert (result.returncode, f"{name} is 'perhaps'" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("host", "names"),
    [
        ("127.0.0.1", set()),
        ("192.0.2.7", {"lab", "192.0.2.7"}),
        ("0.0.0.0", {"lab", "192.0.2.7", "[2001:db8::7]"}),
    ],
)
def test_a_site_for_other_machines_answers_to_this_ones_names(monkeypatch, host, names):
    card = [(socket.AF_INET, "192.0.2.7"), (socket.AF_INET6, "2001:db8::7"), (-1, "aa:bb")]
    found = [SimpleNamespace(family=family, address=address) for family, address in card]
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"eth0": found})
    monkeypatch.setattr(socket, "gethostname", lambda: "lab")
    monkeypatch.setenv("LINSPECTOR_ALLOWED_HOSTS", "alias")
    startup.allow_own_names(host)
    assert set(os.environ["LINSPECTOR_ALLOWED_HOSTS"].split(",")) == {"alias", *names}


def test_the_site_listens_on_loopback_and_a_taken_port_is_named(site, linspector):
    web = site.processes("granian")[0]
    sockets = [each for process in (web, *web.children()) for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    result = linspector("serve", "--port", site.port)
    assert (result.returncode, "--port" in result.stderr) == (2, True)


@pytest.mark.slow
def test_ctrl_c_ends_everything_and_the_run_goes_on_after_a_restart(tmp_path, vectors, task):
    with Site(tmp_path / "home") as site:
        owner = site.client()
        request = probe_request(owner, vectors, task)
        run, _ = site.hold(lambda: owner.start(**request))
        family = psutil.Process(site.started[0].pid).children(recursive=True)
        site.started[0].send_signal(signal.SIGINT)
        assert site.started.pop().wait(90) == 0
        assert wait_until(lambda: all(map(has_ended, family)), 30)

        (site.home / "queue/vectors/0_damaged").touch()
        site.start().wait_until_healthy()
        assert owner.report(run)["scores"]
        assert "restarting" not in site.log.read_text()
        assert requests.get(f"{site.url}/runs/{run}/").ok


@pytest.mark.slow
@pytest.mark.parametrize("signals", [[signal.SIGKILL], [signal.SIGTERM, signal.SIGTERM]])
def test_no_process_outlives_serve(tmp_path, signals):
    with Site(tmp_path / "home") as site:
        serve = site.started[0]
        family = psutil.Process(serve.pid).children(recursive=True)
        for each in signals:
            serve.send_signal(each)
            wait_until(lambda: not accepts(site.port), 30)
        assert wait_until(lambda: all(map(has_ended, family)), 30)


@pytest.mark.slow
def test_of_two_first_starts_one_serves_and_the_other_names_the_port(tmp_path):
    with Site(tmp_path / "home").start().start() as site:
        assert wait_until(lambda: [each.poll() for each in site.started].count(2)) == 1
        log = site.log.read_text()
        assert "Cannot listen" in log
        assert "Traceback" not in log
        assert "database" not in log
