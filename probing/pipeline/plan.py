"""From a spec to all that a run will do, checked before any model is run."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from probing.pipeline.estimate import check_fits
from probing.pipeline.opening import open_sources
from probing.pipeline.request import check_chat_template, choose_layers
from probing.probes.examples import EncodedTask, encode_tasks
from probing.schema import FINAL, Notice
from probing.sources.base import Source
from probing.spec import RunSpec
from probing.store import Store, key_of, open_store
from probing_data import Language, load_tasks
from probing_data.progress import Progress
from probing_data.tables import Table
from probing_data.task import Target, Task


@dataclass(frozen=True)
class Plan:
    spec: RunSpec
    language: Language
    tasks: list[EncodedTask]
    targets: list[Target]  # of all the tasks, each once
    layers: list[str]
    sources: dict[str, Source]  # by checkpoint, in the order of training, and the model last
    untrained: Source | None  # for the random-weights baseline
    notices: list[Notice]
    store: Store

    @property
    def all_sources(self) -> list[Source]:
        """In the order in which they are run."""
        return [*filter(None, [self.untrained]), *self.sources.values()]

    @cached_property
    def task_keys(self) -> dict[str, str | None]:
        """Of all their rows: a task's checksum leaves out its groups, and outlasts `replace`."""
        tasks = (each.task for each in self.tasks)
        return {task.id: key_of(task) if self.store.folder else None for task in tasks}


def plan_run(spec: RunSpec, cleanup: ExitStack, progress: Progress) -> Plan:
    """What the sources unpack lasts as long as `cleanup`."""
    language, tasks = load_tasks(
        spec.language,
        spec.tasks,
        suite=spec.suite,
        task_dirs=[
            each if isinstance(each, Table) else Path(each).expanduser() for each in spec.task_dirs
        ],
        columns=spec,
        seed=spec.seed,
        progress=progress,
    )
    progress("Opening the model", 1)
    return plan_tasks(spec, language, tasks, cleanup)


def plan_tasks(spec: RunSpec, language: Language, tasks: list[Task], cleanup: ExitStack) -> Plan:
    targets, encoded = encode_tasks(tasks)
    spec = replace(spec, language=language.code)
    store = open_store(spec.cache)
    sources, notices = open_sources(spec, store, cleanup)
    model = sources[FINAL]
    check_chat_template(model, targets, spec)
    layers, untrained = choose_layers(model, spec.layers), _untrained(model, spec)
    check_fits(encoded, model, layers)
    return Plan(spec, language, encoded, targets, layers, sources, untrained, notices, store)


def _untrained(model: Source, spec: RunSpec) -> Source | None:
    untrained = model.with_random_weights(spec.seed) if "random-weights" in spec.analyses else None
    if untrained and model.provenance:
        untrained.provenance = model.provenance.then(f"random weights from {spec.seed}")
    return untrained
