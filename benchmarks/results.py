"""The result page at 25 layers × 16 tasks × 4 checkpoints: `python -m benchmarks.results`."""

import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import probing
from benchmarks.arguments import benchmark_parser
from benchmarks.interfaces import chromium
from linspector_cli.terminal import print_table
from linspector_web.pages.standalone import standalone_page
from probing.exports import Exportable
from probing.results.best_layers import best_layers
from probing_data.catalogue import task_kinds
from probing_data.example import EXAMPLE_VECTORS

LAYERS = [f"hidden.{number}" for number in range(25)]
CHECKPOINTS = ("step1000", "step2000", "step4000", "final")
CHARTS = 4
REPEATS = 5
PAINTED = "new Promise(r => requestAnimationFrame(() => setTimeout(() => r(performance.now()))))"


def large_report() -> probing.Report:
    """One real score, repeated with made-up accuracies."""
    report = probing.probe(EXAMPLE_VECTORS, "de", suite="bundled", tasks="case", cache=False)
    (task,), (score,), (final,) = report.tasks, report.scores, report.checkpoints
    tasks = [replace(task, id=kind.id, name=kind.name) for kind in task_kinds().values()][:16]
    covered = {each.id: final.covered["case"] for each in tasks}
    draw = np.random.default_rng(0).uniform
    scores = [
        replace(
            score,
            task=each.id,
            layer=layer,
            checkpoint=name,
            value=a,
            interval=(a - 0.03, a + 0.03),
            dev_value=a,
        )
        for step, name in enumerate(CHECKPOINTS)
        for layer in LAYERS
        for each in tasks
        for a in [draw(0.5, 0.65) + 0.1 * step]
    ]
    report = replace(
        report,
        model=replace(report.model, layers=dict.fromkeys(LAYERS, 1024)),
        checkpoints=tuple(replace(final, name=name, covered=covered) for name in CHECKPOINTS),
        tasks=tuple(tasks),
        scores=tuple(scores),
    )
    return replace(report, best_layers=best_layers(report))


def time_page(
    title: str, load: Callable[[], Exportable], drawn: dict[str, int], once: bool
) -> None:
    """`drawn` says how many of each selector the page must have when its time is taken."""
    rendering, drawing = [], []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for _ in range(1 if once else REPEATS):
            started = time.perf_counter()
            html = standalone_page(load())
            rendering.append(time.perf_counter() - started)
            (path := Path(folder, "result.html")).write_text(html, encoding="utf-8")
            with browser.new_context() as context:  # so that nothing is cached
                page = context.new_page()
                page.goto(path.as_uri())
                drawing.append(page.evaluate(PAINTED) / 1000)
                if any(page.locator(each).count() != count for each, count in drawn.items()):
                    raise SystemExit("The page did not draw all its charts.")
    steps = {"read the report and render": rendering, "load and draw in Chromium": drawing}
    rows = [(step, f"{statistics.median(times):.2f}") for step, times in steps.items()]
    print_table((title, "wall s"), rows, text_columns=1)


def main() -> None:
    once = benchmark_parser(__doc__).parse_args().once
    load = partial(probing.Report.from_dict, large_report().to_dict())
    time_page("25 layers × 16 tasks × 4 checkpoints", load, {"svg.highcharts-root": CHARTS}, once)


if __name__ == "__main__":
    main()
