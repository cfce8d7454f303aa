"""The methods paragraph of a study, saying only what was used."""

from collections.abc import Sequence

from probing.exports.methods import NUMBERS, PROTOCOLS, SUITES
from probing.minimal_pairs import wording as pairs
from probing.minimal_pairs.schema import PairsRecord
from probing.results.wording import listed
from probing.schema import RunRecord
from probing.studies.schema import StudyRecord
from probing.studies.statistics.shares import LEAST_ERRORS
from probing.studies.wording import MOST_NAMED, some_of

KINDS = {"decoder": "decoder", "masked": "masked language model"}
RANKING = (
    "Models are ranked by the mean, over the tasks and languages that all of them have, of the "
    "share of the baseline's errors that they remove, where an error is one minus the score. The "
    "baseline is the strongest that counts for every model and does not depend on it: {baselines}. "
    "A model below it gets minus the share of its own errors that the baseline removes, and the "
    "divisor is at least {least}. The mean's 95% interval covers the sampling of test rows, or of "
    "their sentences or groups, and neither training nor the choice of tasks and languages. It "
    "comes from the delta method, with a language's tasks taken as fully correlated, since they "
    "may share words."
)
TESTS = (
    "Models were compared by paired t-tests with such standard errors, corrected across all pairs "
    "of models by Holm's method [@holm1979simple], and are tied where p is 0.05 or more. The tests "
    "within one language or one cell are not corrected across languages or cells."
)
TRANSFER = (
    "For transfer, the probe of one language, with the layer and strength chosen there, was "
    "applied to the test rows of another."
)
SHARED_LABELS = "Both those rows and the probe's answers were limited to the labels that both have."


def methods_of_cells(reports: Sequence[RunRecord]) -> str:
    """How the cells were measured. Each one's report has the details."""
    if of_pairs := [report for report in reports if isinstance(report, PairsRecord)]:
        return _paragraph(
            *(
                f"For a {KINDS[objective]}, a{pairs.SCORES[objective].removeprefix('A')}."
                for objective in sorted({report.objective for report in of_pairs})
            ),
            "A pair is right if its good sentence scores higher. We report accuracy.",
            any(score.coverage < 1 for report in reports for score in report.scores)
            and "A model's accuracy leaves out the pairs that it could not score, and models were "
            "compared on those that all of them could.",
        )
    models = [report.model for report in reports]
    used = {(report.protocol, score.metric) for report in reports for score in report.scores}
    protocols = sorted(protocol for protocol, metric in used if metric == "accuracy")
    poolings = sorted({model.pooling for model in models if model.pooling})
    precisions = sorted({report.precision for report in reports if report.model.pooling})
    layers = list(dict.fromkeys(it for each in reports if each.model.pooling for it in each.layers))
    probes = "; or ".join(PROTOCOLS.get(each, each) for each in protocols)
    return _paragraph(
        poolings and f"Pieces were pooled ({' or '.join(poolings)}), in {' or '.join(precisions)}.",
        layers and len(layers) <= MOST_NAMED and f"In the networks, we probed {listed(layers)}.",
        any(model.chat_template for model in models)
        and "Each sentence was the user's turn in the chat template.",
        protocols and f"The probe for classes is {probes}. We report its test accuracy.",
        any(metric == "spearman" for _, metric in used) and NUMBERS,
        any(len(report.layers) > 1 for report in reports)
        and "The layer was chosen on the development split, for each task and language.",
        any(score.coverage < 1 for report in reports for score in report.scores)
        and "Test rows whose words a model does not know are included.",
    )


def _paragraph(*sentences: object) -> str:
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str) and sentence)


def study_methods(study: StudyRecord) -> str:
    wording = pairs.SUITES if study.of_pairs else SUITES
    suites = dict.fromkeys(wording.get(each.suite, "tasks of our own") for each in study.benchmarks)
    scored = dict.fromkeys(cell.model for cell in study.cells)
    languages = [study.language_names[code] for code in study.language_rankings]
    baselines = dict.fromkeys(each.baseline for each in study.benchmarks if each.shared)
    transferring = dict.fromkeys(each.model for each in study.transfer)
    separate = list(filter(study.differs_by_language, transferring))
    if not scored:
        return "No model has a score yet."
    return _paragraph(
        f"We evaluated {listed(_identified(study, model) for model in scored)} in "
        f"{listed(languages)} on {' and '.join(suites)}, with Linspector {study.version}, which "
        "builds on LINSPECTOR WEB [@eichler2019linspector].",
        study.probing_methods,
        baselines and RANKING.format(baselines=f"here, {listed(baselines)}", least=LEAST_ERRORS),
        study.phenomenon_rankings and "BLiMP's sets are drawn apart, and count as independent.",
        len(study.ranking) > 1 and TESTS,
        study.transfer and TRANSFER,
        any(each.classes for each in study.transfer) and SHARED_LABELS,
        separate and f"Linspector did not align the languages' spaces in {listed(separate)}.",
    )


def _identified(study: StudyRecord, model: str) -> str:
    runs = [run for run in study.runs if run.model == model and run.status == "done"]
    if study.differs_by_language(model):
        sources = some_of(list(dict.fromkeys(run.source for run in runs)))
        return f"{model} (a separate model for each language: {sources})"
    run = runs[0]
    about = [run.source] if run.source != model else []
    if run.revision or run.fingerprint:
        kind = "revision" if run.revision else "fingerprint"
        about.append(f"{kind} {(run.revision or run.fingerprint)[:12]}")
    return f"{model} ({', '.join(about)})" if about else model
