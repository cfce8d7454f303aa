"""Scoring minimal pairs. The page, the API, the command and the library all end in `run_pairs`."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from probing.exports.command import FileName, command_line
from probing.file_names import local_path
from probing.minimal_pairs.report import PairsReport
from probing.minimal_pairs.reporting import make_report
from probing.minimal_pairs.scorer import Scorer
from probing.minimal_pairs.spec import PairsSpec
from probing.pipeline.from_arrays import NO_LANGUAGE
from probing.pipeline.kept import KeptModel
from probing.pipeline.opening import open_sources
from probing.pipeline.run import show_options
from probing.schema import FINAL
from probing.sources import open_source
from probing.store import open_store
from probing_data.catalogue import any_language
from probing_data.errors import InputError
from probing_data.minimal_pairs.blimp import BLIMP
from probing_data.minimal_pairs.loading import load_pairs
from probing_data.minimal_pairs.pair import PairSet
from probing_data.progress import Progress, portion, silent

READING = 0.03  # of the progress


def score_pairs(
    model: Any, pairs: Any = (), *, progress: Progress = silent, **options: Any
) -> PairsReport:
    """Find how often `model` prefers the good sentence. Bad input raises `InputError`.

    model: A decoder or a masked language model: a path, a Hub name, or a pair of a transformers
        model and its tokenizer.
    pairs: Tables, CoNLL-U treebanks and UniMorph files, by their paths or folders. Or a data
        frame, a list of (good, bad), or several of those in a dict by their names.
    progress: Is called with the present step, and the share of the work that is done.
    """
    return run_pairs(PairsSpec(model=model, pairs=pairs, **options), progress=progress)


show_options(score_pairs, PairsSpec)


def run_pairs(
    spec: PairsSpec, *, progress: Progress = silent, kept: KeptModel | None = None
) -> PairsReport:
    """Do what `spec` asks. `progress` is as for `score_pairs`, and `kept` as for `score_sets`."""
    sets = load_pairs(spec, portion(progress, 0, READING))
    report = score_sets(spec, sets, portion(progress, READING, 1), kept=kept)
    files = [each if local_path(each) else FileName("PAIRS") for each in spec.pairs]
    return replace(report, command=repeat_command(spec, files))


def repeat_command(spec: PairsSpec, files: Sequence[Any]) -> str:
    """`files` stand for its pairs, each as a path or a `FileName`."""
    return command_line("pairs", [spec.model, *files], replace(spec, device="auto", cache=True))


def score_sets(
    spec: PairsSpec, sets: Sequence[PairSet], progress: Progress, *, kept: KeptModel | None = None
) -> PairsReport:
    """For `sets` that are loaded already. With `kept`, the model stays loaded afterwards."""
    is_english = all(each.suite == BLIMP for each in sets)
    typed = spec.language or ("en" if is_english else None)
    language = any_language(typed) if typed else NO_LANGUAGE
    opening, store = spec.for_opening(language.code if typed else None), open_store(spec.cache)
    progress("Opening the model", 0)
    with ExitStack() as cleanup:
        sources, notices = open_sources(opening, store, cleanup)
        if kept:
            kept.take(sources[FINAL])
        # The model comes last, and its refusal says more than a checkpoint's.
        scorers = {
            name: Scorer(sources[name], sets, opening.precision, store)
            for name in reversed(sources)
        }
        scored = {
            name: scorers[name].run(portion(progress, n / len(sources), (n + 1) / len(sources)))
            for n, name in enumerate(sources)
        }
    progress("Done", 1)
    return make_report(sets, scored, language, opening.precision, spec.seed, notices)


def log_probabilities(
    model: Any, sentences: str | Iterable[str], *, progress: Progress = silent, **options: Any
) -> list[float]:
    """Each sentence's score, in nats. NaN for one that is longer than the model reads.

    model, progress: As for `score_pairs`.
    options: Its `language`, `member`, `precision` and `device`.
    """
    spec = PairsSpec(model=model, **options)
    language = any_language(spec.language).code if spec.language else None
    texts = [sentences] if isinstance(sentences, str) else list(sentences)
    with ExitStack() as cleanup:
        source = open_source(model, spec.for_opening(language), cleanup)
        with source.session_with_head(progress) as session:
            scores = session.log_probabilities(texts, progress)
    if () in scores.pieces:
        raise InputError(
            f"Sentence {scores.pieces.index(()) + 1} of {len(texts)} is empty, or {source.name} "
            "has no piece for any of its characters, so it has no score. Leave it out."
        )
    return list(scores.values)
