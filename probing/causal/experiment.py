"""One sweep: learning the directions, shifting the tested cues, and probing them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from probing.arrays import Floats
from probing.causal.directions import Directions, along, between_means
from probing.causal.effects import Outcomes
from probing.causal.material import Material
from probing.causal.probes import probe_layers
from probing.causal.report import InterventionReport
from probing.causal.selection import ChosenCue, ChosenPair, choose_cues, choose_pairs
from probing.causal.spec import InterventionSpec
from probing.schema import ModelRecord
from probing.sources.base import Layer, Source
from probing.sources.transformer.interventions.sweep import Intervener
from probing.sources.transformer.session import SessionWithHead
from probing.version import __version__
from probing_data.errors import InputError
from probing_data.progress import Progress, portion


def measure(
    source: Source,
    material: Material,
    layers: Mapping[int, Layer],
    own: Mapping[int, Floats],
    spec: InterventionSpec,
    progress: Progress,
) -> InterventionReport:
    """`layers` and the user's `own` directions, if any, are by the layer's number."""
    with source.session_with_head(portion(progress, 0, 0.1)) as session:
        assert isinstance(session, SessionWithHead)
        model, identity = session.language_model, session.identity
        cues = choose_cues(model, material, spec.seed)
        pairs, skipped = choose_pairs(model, material, cues, spec)
        intervener = Intervener(model, [each.question for each in pairs])
        prompts, numbers = [each.prompt for each in cues], list(layers)
        vectors = intervener.vectors(prompts, numbers, portion(progress, 0.1, 0.3))
        directions = _directions(cues, pairs, vectors, own, spec)
        sweep = intervener.sweep(numbers, directions, portion(progress, 0.3, 0.9))
    if not all(np.isfinite(each).all() for each in (sweep.before, *sweep.after.values())):
        raise InputError(
            f"{model.name} gave probabilities that are not numbers. Choose the precision float32, "
            "and a shorter direction if it is your own."
        )
    progress("Fitting the probes", 0.9)
    named = {layer.name: vectors[number] for number, layer in layers.items()}
    probed = probe_layers([e.cue for e in cues], [e.part for e in cues], named, spec.seed)
    after = {layer.name: sweep.after[number] for number, layer in layers.items()}
    outcomes = Outcomes([each.pair for each in pairs], sweep.before, after, probed, spec.seed)
    assert identity
    report = InterventionReport(
        version=__version__,
        model=ModelRecord(
            source.name,
            source.format,
            identity.fingerprint,
            {layer.name: layer.width for layer in layers.values()},
            fingerprint_of=identity.fingerprint_of,
            revision=identity.revision,
        ),
        objective=model.objective,
        precision=spec.model_options.precision,
        seed=spec.seed,
        feature=material.feature,
        files=material.files,
        split=material.split,
        direction="own" if own else "means",
        learned_from=len(cues),
        pairs=len(outcomes.pairs),
        accuracy=outcomes.accuracy[0],
        accuracy_interval=outcomes.accuracy[1],
        right=int(outcomes.right.sum()),
        adjacent=sum(each.is_adjacent for each in pairs),
        balanced_accuracy=outcomes.balanced_accuracy[0],
        balanced_interval=outcomes.balanced_accuracy[1],
        probed=len(probed.groups) if probed else 0,
        majority=float(probed.of_majority.mean()) if probed else None,
        depth=len(source.layers),
        layers=outcomes.layers(),
        skipped=dict((material.skipped + skipped).most_common()),
        notices=model.notices,
    )
    return replace(report, examples=outcomes.examples(report.strongest.layer))


def _directions(
    cues: Sequence[ChosenCue],
    pairs: Sequence[ChosenPair],
    vectors: Mapping[int, Floats],
    own: Mapping[int, Floats],
    spec: InterventionSpec,
) -> Directions:
    if own:
        return along(own, spec.towards, [each.pair for each in pairs], spec.seed)
    # A pair is shifted by the means of the part that it is not in.
    changes = [((1 - part, pair.value), (1 - part, pair.other_value)) for pair, part, *_ in pairs]
    return between_means(vectors, [(part, cue.value) for cue, part, _ in cues], changes, spec.seed)
