"""A study on the site, with PostgreSQL and RabbitMQ: two workers against one, and a large page."""

import json
import os
import statistics
import tempfile
import time
from pathlib import Path

import requests

from benchmarks.arguments import benchmark_parser
from benchmarks.server import WORKER, seconds
from tests.compose import compose_site
from tests.probing.studies.simulated import large_study
from tests.samples import write_task, write_vectors
from tests.site import wait_until

LANGUAGES = ["de", "es", "fi", "ru"]
MODELS, WORDS = 6, 40_000


def study_seconds(site, folder):
    """From the request to the finished result, with each worker on a core of its own."""
    for worker, core in zip(site.processes(WORKER), sorted(os.sched_getaffinity(0)), strict=False):
        worker.cpu_affinity([core])
    owner = site.client()
    models = [{"uploads": [owner.upload(path)]} for path in sorted(folder.glob("*.vec"))]
    tasks = [owner.upload(folder / "toy.tsv", "data")]
    started = time.perf_counter()
    study = owner.start(kind="study", models=models, languages=LANGUAGES, task_uploads=tasks)
    while owner.state(study)["status"] == "running":
        time.sleep(0.25)
    took = time.perf_counter() - started
    assert len(owner.report(study)["cells"]) == MODELS * len(LANGUAGES)
    return took


def scaling(site, folder):
    for number in range(MODELS):
        write_vectors(folder / f"toy{number}.vec", WORDS, 100, 1 + number / 10)
    write_task(folder / "toy.tsv", WORDS)
    one = study_seconds(site, folder)
    site.launch(*site.local(site.services["worker"]["command"]))
    wait_until(lambda: len(site.processes(WORKER)) == 2)
    time.sleep(8)  # until it takes tasks
    two = study_seconds(site, folder)
    print(
        f"A study of {MODELS} models in {len(LANGUAGES)} languages: {one:.1f} s with one worker, "
        f"{two:.1f} s with two, one core each: {one / two:.2f} times as fast"
    )


def large_page(site, folder):
    (stored := folder / "study.json").write_text(json.dumps(large_study().to_dict()))
    study = "00000000-0000-4000-8000-000000000000"
    site.shell(
        f"import json; Run.objects.create(id='{study}', kind='study', parameters={{}}, "
        f"lasting=True, status='done', report=json.load(open('{stored}')))"
    )

    def get(path):
        return seconds(lambda: requests.get(site.url + path).raise_for_status())

    page, state = (
        statistics.median(get(path) for _ in range(7)) * 1000
        for path in (f"/runs/{study}/", f"/api/v1/runs/{study}")
    )
    print(f"20 models, 28 languages, 16 tasks: page served in {page:.0f} ms, state {state:.0f} ms")


def main():
    parts = {"page": large_page, "scaling": scaling}
    parser = benchmark_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    settings = {"LINSPECTOR_VECTOR_RUNS": "1", "LINSPECTOR_CACHE_GB": "10"}
    with tempfile.TemporaryDirectory() as name, compose_site(Path(name), **settings) as site:
        for part in given.only:
            parts[part](site, Path(name))


if __name__ == "__main__":
    main()
