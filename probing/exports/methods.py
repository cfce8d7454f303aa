"""The methods paragraph of a paper, saying only what was used."""

from probing.metrics.statistics import FEWEST_GROUPS
from probing.results.summary import listed
from probing.schema import ModelRecord, RunRecord
from probing_data.task import InputType, LabelType

PROTOCOLS = {
    "converged": "multinomial logistic regression on standardised features, solved to convergence, "
    "with its L2 strength chosen on the development split",
    "paper": "one linear layer on the raw vectors, trained with Adam in batches of 16 for at most "
    "20 epochs, with early stopping on the development split",
}
NUMBERS = (
    "Numbers were predicted by ridge regression on standardised features, with its strength chosen "
    "on the development split. For them we report Spearman's correlation on the test rows, with "
    "95% bootstrap intervals. A baseline that counts training labels gives their mean."
)
BASELINES = {
    "majority": "the majority class",
    "vocabulary": "whether each word is known",
    "random_vectors": "random vectors",
    "spelling": "character n-grams",
    "bag_of_words": "a bag of words with bigrams",
    "length": "the sentence's length",
    "position": "the words with their positions",
}
SUITES = {
    "published": "the LINSPECTOR tasks [@sahin2020linspector]",
    "contextual": "the contextual LINSPECTOR tasks [@sahin2020linspector]",
    "bundled": "the bundled tasks of Linspector, which follow LINSPECTOR [@sahin2020linspector]",
}
ANALYSES = {
    "random-weights": "The same architecture with random weights is a further baseline.",
    "mdl": "Description length is that of the online code [@voita2020mdl], and compression is "
    "against the entropy of the training labels.",
    "control": "Selectivity is the score minus that on a control task [@hewitt2019control].",
    "pair-features": "Contrastive tasks were also probed with the absolute difference and the "
    "elementwise product of their two vectors.",
    "erasure": "Concepts were erased with LEACE [@belrose2023leace], fitted on the training split.",
}
COMPARISON_OF_NUMBERS = (
    " Spearman correlations were compared by a paired bootstrap over the test rows, or over their "
    "sentences or groups, with the same correction."
)
COMPARISON_OF_NUMBERS_ALONE = (
    "We compared Spearman correlations from Linspector, which builds on LINSPECTOR WEB "
    "[@eichler2019linspector], on the same test rows by a paired bootstrap over those rows, or "
    "over their sentences or groups, corrected across tasks by Holm's method [@holm1979simple]. "
    "Differences have 95% bootstrap intervals, which are not corrected."
)
COMPARISON_METHODS = (
    "We compared probing accuracies from Linspector, which builds on LINSPECTOR WEB "
    "[@eichler2019linspector], on the same test rows with the exact McNemar test "
    "[@mcnemar1947note], corrected across tasks by Holm's method [@holm1979simple]. Differences "
    "have 95% score intervals [@tango1998equivalence], which are not corrected. Where rows share "
    "sentences or groups, we also ran a bootstrap over those and report the more cautious result."
)


COMPARISON_OF_PAIRS = (
    COMPARISON_METHODS.replace("probing accuracies", "accuracies on minimal pairs")
    .replace("same test rows", "pairs that both models scored")
    .replace("Where rows", "Where pairs")
)


def comparison_methods(metrics: set[str]) -> str:
    if metrics == {"spearman"}:
        return COMPARISON_OF_NUMBERS_ALONE
    return COMPARISON_METHODS + (COMPARISON_OF_NUMBERS if "spearman" in metrics else "")


def probing_methods(report: RunRecord) -> str:
    suites = dict.fromkeys(SUITES.get(task.suite, "tasks of our own") for task in report.tasks)
    on_classes = [task for task in report.tasks if task.label_type == LabelType.CLASS]
    intervals = dict.fromkeys(
        f"a bootstrap over {'sentences' if task.seen_sentences is not None else 'groups of rows'}"
        if task.sentences
        else "Wilson's method [@wilson1927probable]"
        for task in on_classes
    )
    inputs = {task.input_type for task in report.tasks}
    wording = BASELINES | ({} if on_classes else {"majority": "a constant"})
    if inputs == {InputType.VECTOR}:
        del wording["vocabulary"]
        wording["word_lookup"] = "the training labels of identical vectors"
    baselines = [
        text
        for figure, text in wording.items()
        if any(score.figures.get(figure) is not None for score in report.scores)
    ]
    language = "" if report.language == "und" else f" in {report.language_name}"
    recurring = any(task.new_words < 1 for task in report.tasks)
    unit = "a word"
    if InputType.SENTENCE in inputs:
        unit = "a sentence" if len(inputs) == 1 else "a word or a sentence"
    pooled = f"The pieces of {unit} were pooled ({report.model.pooling}), in {report.precision}."
    sentences = [
        f"We probed {identified(report.model, report.title)}{language} on "
        f"{' and '.join(suites)}, with Linspector {report.version}, which builds on LINSPECTOR WEB "
        "[@eichler2019linspector].",
        report.model.pooling and pooled,
        report.model.chat_template and "Each sentence was the user's turn in the chat template.",
        InputType.SENTENCE in inputs
        and report.model.format.startswith("word vectors")
        and "A sentence's vector is the mean of its known words.",
        InputType.TWO_WORDS_IN_SENTENCE in inputs and "Two words' vectors were concatenated.",
        on_classes and f"The probe is {PROTOCOLS.get(report.protocol, report.protocol)}.",
        on_classes and f"We report test accuracy with 95% intervals by {' or '.join(intervals)}.",
        len(on_classes) < len(report.tasks) and NUMBERS,
        any(notice.kind == "few-groups" for notice in report.notices)
        and f"Where the test rows come from fewer than {FEWEST_GROUPS} groups, the interval was "
        "widened to that of one row for each group.",
        "Intervals cover the sampling of test rows, not the training of the model.",
        len(report.layers) > 1 and "Each task's layer was chosen on the development split.",
        any(score.coverage < 1 for score in report.scores)
        and "Test rows that the model does not know are included; coverage is the share of others.",
        baselines and f"As baselines we used {listed(baselines)}.",
        recurring
        and not any(notice.kind == "earlier-baselines" for notice in report.notices)
        and "Where test words recur in training, the random vectors are as wide as the layer, and "
        "a lookup of each word's training labels is a further baseline.",
        len(report.layers) > 1
        and "Layers were compared with the chosen one by a paired test, corrected across layers by "
        "Holm's method [@holm1979simple].",
        *map(ANALYSES.get, report.analyses),
    ]
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str) and sentence)


def identified(model: ModelRecord, title: str) -> str:
    """A fingerprint that depends on the tasks would not let a reader check the model."""
    facts = [] if title == model.name else [model.name]
    if model.revision:
        facts.append(f"revision {model.revision[:12]}")
    elif model.fingerprint_of not in (None, "used-vectors"):
        facts.append(f"fingerprint {model.fingerprint[:12]}")
    return f"{title} ({', '.join(facts)})" if facts else title
