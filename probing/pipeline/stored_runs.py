"""The keys of a run's finished parts."""

from probing.pipeline.plan import Plan
from probing.pipeline.stored_vectors import source_key
from probing.sources.base import Source
from probing.store import key_of


def checkpoint_key(plan: Plan, source: Source, agreed: str | None) -> str | None:
    """Of all its scores, so that it needs no vectors again. `agreed` is the run's precision."""
    if not (plan.store.folder and source.provenance):
        return None
    spec, precision = plan.spec, agreed or source.provenance.options.precision
    # With the machine's hardware, `auto` changes its meaning.
    how = precision, source.tries_bfloat16(), plan.layers, spec.protocol, spec.seed
    return key_of("checkpoint", source_key(source), how, list(plan.task_keys.values()))


def report_key(plan: Plan) -> str | None:
    spec = plan.spec
    sources = (checkpoint_key(plan, source, None) for source in plan.all_sources)
    names = list(plan.sources), plan.language.code, plan.language.name, plan.notices
    return key_of("report", names, spec.analyses, [spec.pooling, spec.chat_template], *sources)
