"""`probing.intervene`"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from probing.causal.directions import own_vectors
from probing.causal.material import read_material
from probing.causal.report import InterventionReport
from probing.causal.spec import InterventionSpec
from probing.exports.command import FileName, command_line
from probing.file_names import local_path
from probing.pipeline.opening import open_model
from probing.pipeline.request import choose_layers
from probing.pipeline.run import show_options
from probing.pipeline.stored_vectors import source_key
from probing.store import key_of, open_store
from probing_data.catalogue import any_language
from probing_data.progress import Progress, silent


def intervene(
    model: Any,
    pairs: Any,
    *,
    direction: Any = None,
    towards: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> InterventionReport:
    """Test at each layer whether `model` uses a feature. Bad input raises `InputError`.

    model: A decoder or masked language model: a path, a Hub name, or a model with its tokenizer.
    pairs: CoNLL-U files, perhaps with UniMorph files. Or your own pairs, as a table or as rows
        such as ("The [keys] are here.", "The keys is here.", "Plural").
    direction: A vector to add to each cue, or a mapping from layer to vector. By default, the
        other class's mean minus that of the cue's own class.
    towards: The class that `direction` points to. It is then subtracted from cues of that class.
    progress: Is called with the present step, and the share of the work that is done.
    """
    pairs = list(pairs) if isinstance(pairs, Iterator) else pairs
    spec = InterventionSpec(
        model=model, pairs=pairs, direction=direction, towards=towards, **options
    )
    return run_intervention(spec, progress=progress)


show_options(intervene, InterventionSpec)


def run_intervention(spec: InterventionSpec, *, progress: Progress = silent) -> InterventionReport:
    """Do what `spec` asks. `progress` is as for `intervene`."""
    if spec.language:
        spec = replace(spec, language=any_language(spec.language).code)
    progress("Reading the pairs", 0)
    material = read_material(spec)
    with ExitStack() as cleanup:
        progress("Opening the model", 0.02)
        store = open_store(spec.cache)
        source = open_model(spec.model, spec.model_options, store, cleanup)
        model_key = source_key(source)
        store.remember(key_of("objective", model_key), source.check_head)
        of_direction = list(spec.direction) if isinstance(spec.direction, Mapping) else None
        names = choose_layers(source, spec.layers or of_direction)
        layers = {at: layer for at, layer in enumerate(source.layers) if layer.name in names}
        own = {} if spec.direction is None else own_vectors(spec.direction, layers)
        options = spec.towards, spec.max_pairs, spec.adjacent, spec.seed
        asked = (
            spec.model_options.precision,
            material,
            names,
            own,
            options,
        )
        key = key_of("intervene", model_key, *asked)
        report: InterventionReport | None = store.get(key)
        if report is None:
            from probing.causal.experiment import measure  # imports torch

            report = measure(source, material, layers, own, spec, progress)
            if source_key(source) == model_key:  # a file that has changed may have given anything
                store.put(key, report)
    return replace(report, command=repeat_command(spec))


def repeat_command(spec: InterventionSpec) -> str:
    """Empty for pairs or a direction in memory, which the command cannot be given."""
    files = spec.sources
    if spec.direction is not None or not all(
        isinstance(each, FileName) or local_path(each) for each in files
    ):
        return ""
    return command_line("intervene", [spec.model, *files], replace(spec, device="auto", cache=True))
