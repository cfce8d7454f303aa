"""From a spec to all that a run will do, checked before any model is run."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from probing.pipeline.checkpoints import open_checkpoints, unused_checkpoints
from probing.pipeline.extract import check_chat_template, choose_layers
from probing.probes.examples import EncodedTask, encode_tasks
from probing.schema import Notice
from probing.sources import open_source
from probing.sources.base import Source
from probing.spec import RunSpec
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
    model = open_source(spec.model, spec, cleanup)
    check_chat_template(model, targets, spec)
    return Plan(
        spec,
        language,
        encoded,
        targets,
        choose_layers(model, spec.layers),
        open_checkpoints(model, spec.checkpoints, spec, cleanup),
        model.with_random_weights(spec.seed) if "random-weights" in spec.analyses else None,
        unused_checkpoints(model.saved_checkpoints, spec.checkpoints),
    )
