"""The analysis of any `ActivationSource`, in one pass over its text."""

from dataclasses import replace
from typing import Any

import numpy as np

from probing.schema import Notice
from probing.training.splitting import new_rows
from probing.units.activations import ActivationSource, UnitSet
from probing.units.bridges import find_bridges
from probing.units.correlation import Correlation, clustered_order
from probing.units.counts import Thresholds
from probing.units.explanation import ExplainedSet, Explanation
from probing.units.labels import Labeller, deciding_rows
from probing.units.pruning import Pruning, prune
from probing.units.strongest import Strongest
from probing.units.unseen import check_labels
from probing.version import __version__
from probing_data.corpus import Corpus, how_read
from probing_data.errors import InputError
from probing_data.progress import Progress, portion

SAMPLE_ROWS = 1000  # of the corpus, for pruning where no rows are known to be unseen


def analyse(
    source: ActivationSource,
    model: dict[str, Any],
    corpus: Corpus | None,
    test: Corpus | None,
    thresholds: Thresholds,
    seed: int,
    progress: Progress,
) -> Explanation:
    """Label and correlate the units of `source`, counting pairs by `thresholds`.

    `model` holds the name and format to record. `corpus` is None for a probing task; with one, the
    labels are checked on unseen rows and kernels are pruned, both on `test` if it is given. `seed`
    draws the sample and the random orders for pruning, and `progress` follows the work.
    """
    streams = {
        each.name: (Correlation(each.width), Strongest(each.width, len(source.text.sentences)))
        for each in source.sets
    }
    with np.errstate(all="ignore"):
        for name, values, rows, places in source.activations(portion(progress, 0, 0.8)):
            correlation, strongest = streams[name]
            correlation.add(values)
            if not correlation.is_finite:
                raise InputError(
                    f"{model['name']} gives values in {name} that are NaN or huge. "
                    "If its training diverged, use an earlier epoch."
                )
            strongest.add(values, rows, places)

    progress("Labelling the units", 0.8)
    labeller = Labeller(source)
    sets = [_explain(each, *streams.pop(each.name), labeller, thresholds) for each in source.sets]
    pruning, unseen, notices = None, None, source.notices
    if corpus:
        if unseen := _unseen(source, corpus, test):
            sets = check_labels(sets, source, source.on(unseen), portion(progress, 0.85, 0.9))
        progress("Removing kernels", 0.9)
        pruning = _pruning(source, sets, test or unseen or _sample(corpus, seed), seed, bool(test))
        if pruning:
            pruning = replace(pruning, on_set_aside=bool(unseen and not test))
        else:
            text = "The model cannot answer with this text's labels, so its accuracy has no curve."
            notices += (Notice("other-labels", text),)
    about = {
        "version": __version__,
        "model": {**model, "fingerprint": source.fingerprint},
        "how_read": how_read(corpus, test),  # a task's own lines take its place
        **source.record,
        "unseen": unseen and {"name": unseen.name, "rows": len(unseen.labels)},
        "seed": seed,
    }
    labels = [*labeller.labels, labeller.other, labeller.dead]
    return Explanation(about, labels, thresholds, sets, pruning, notices)


def _explain(
    about: UnitSet,
    correlation: Correlation,
    strongest: Strongest,
    labeller: Labeller,
    thresholds: Thresholds,
) -> ExplainedSet:
    r, varies = correlation.matrix(), correlation.varies
    kept, tops = strongest.settle()
    units, shuffled = labeller.label(about, kept, tops, varies.tolist())
    bridges = find_bridges(r, varies, thresholds)
    order = clustered_order(r)
    deciding = [deciding_rows(kept, top) for top in tops]
    return ExplainedSet(
        about, correlation.count, units, shuffled, r, varies, order, *bridges, kept, deciding
    )


def _unseen(source: ActivationSource, corpus: Corpus, test: Corpus | None) -> Corpus | None:
    if test and not source.was_trained_on(test) and (rows := new_rows(test, corpus)):
        return rows
    return source.set_aside()


def _sample(corpus: Corpus, seed: int) -> Corpus:
    rows = np.random.default_rng(seed).permutation(len(corpus.labels))[:SAMPLE_ROWS]
    return corpus.select(rows.tolist())


def _pruning(
    source: ActivationSource, sets: list[ExplainedSet], scored: Corpus, seed: int, on_test: bool
) -> Pruning | None:
    pooled = source.pooled(scored.sentences)
    if pooled is None or set(pooled.labels).isdisjoint(scored.labels):
        return None
    last = [each for each in sets if each.about.name in pooled.sets]
    varies = np.concatenate([each.varies for each in last])
    correlations = [each.correlation for each in last]
    return prune(pooled, scored.labels, correlations, varies, seed=seed, on_test=on_test)
