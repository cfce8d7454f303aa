"""A sweep as a table, a figure and a methods paragraph."""

from probing.causal.schema import CLEAR_LEAD, Interval, InterventionRecord
from probing.causal.summary import cue_of
from probing.exports.figures import Figure, Lines, Series
from probing.exports.methods import identified
from probing.exports.table import MISSING, TextTable, number, p_value
from probing.results.wording import listed

GLOSSARY = {
    "Probe": "is how often a linear probe reads the right class from held-out, unshifted words",
    "Flipped": "is the share of the model's right choices that turn wrong when the word is shifted",
    "Random direction": "is the same for a shift of the same length in a random direction",
    "Effect": "is the mean fall in the log-odds of the right form, in nats",
    "p (Holm)": "is of flipped against random, by a paired test, corrected across layers",
}
SCORES = {
    "decoder": "The model read each sentence up to the end of the word that differs, and a form's "
    "score is the sum of its pieces' log-probabilities.",
    "masked": "The word that differs was masked, and a form's score is the sum of its pieces' "
    "log-probabilities, each with the later ones masked too [@kauf2023better].",
}


def layer_table(record: InterventionRecord) -> TextTable:
    def cell(value: float | None, interval: Interval | None) -> str:
        return f"{number(value)} [{', '.join(map(number, interval))}]" if interval else MISSING

    rows = [
        [
            each.layer,
            cell(each.probe_accuracy, each.probe_interval),
            cell(each.flipped, each.interval),
            cell(each.random_flipped, each.random_interval),
            cell(each.effect, each.effect_interval),
            MISSING if each.p_value is None else p_value(each.p_value),
        ]
        for each in record.layers
    ]
    about = f"the subject's {record.feature}" if record.feature else "the cue"
    caption = (
        f"Interventions on {about} in {record.title}, over the {record.right:,} of "
        f"{record.pairs:,} pairs that it has right, with 95% intervals."
    )
    return TextTable(caption, ["Layer", *GLOSSARY], rows, 1, GLOSSARY)


def example_table(record: InterventionRecord) -> TextTable:
    """It quotes the sentences."""
    rows = [
        [each.marked(), *map(number, (each.before, each.after, each.after_random))]
        for each in record.examples
    ]
    layer = record.examples[0].layer if record.examples else record.strongest.layer
    caption = f"The right form's probability among the two, with a shift at {layer}."
    return TextTable(caption, ["Sentence", "Before", "After", "Random"], rows, 1)


def layer_figures(record: InterventionRecord) -> dict[str, Figure]:
    def series(name: str, value: str, interval: str, *, baseline: bool = False) -> list[Series]:
        values, intervals = ([getattr(e, key) for e in record.layers] for key in (value, interval))
        return [] if values[0] is None else [Series(name, values, intervals, baseline)]

    ticks = [each.layer for each in record.layers]
    shares = [
        *series("Probe accuracy", "probe_accuracy", "probe_interval"),
        *series("Choices flipped", "flipped", "interval"),
        *series("Flipped at random", "random_flipped", "random_interval", baseline=True),
    ]
    falls = series("Effect", "effect", "effect_interval")
    falls += series("Random direction", "random_effect", "random_effect_interval", baseline=True)
    figures = {
        "layers": Lines("Probe and flips by layer", [("", shares)], "Layer", "Share", ticks),
        "effect": Lines("Effect by layer", [("", falls)], "Layer", "Fall in log-odds", ticks),
    }
    return {name: figure for name, figure in figures.items() if figure.panels[0][1]}


def intervention_methods(record: InterventionRecord) -> str:
    cue = cue_of(record)
    subjects = "pronoun" if record.feature == "person" else "noun"
    parts = "its held-out files and the rest" if record.split == "own" else "two random halves"
    apart = " and a word between it and the verb" if record.objective == "decoder" else ""
    sentences = [
        f"We intervened in {identified(record.model, record.title)}, in {record.precision}, with "
        f"Linspector {record.version}, which builds on LINSPECTOR WEB [@eichler2019linspector].",
        f"We tested {record.pairs:,} minimal pairs of subject–verb agreement in {record.feature} "
        f"with a {subjects} as subject{'' if record.adjacent else apart}, built from "
        f"{listed(record.files)}."
        if record.feature
        else f"We tested {record.pairs:,} minimal pairs of our own, each with a marked cue.",
        SCORES[record.objective],
        "" if record.split == "none" else f"The data was divided into {parts}.",
        f"At one layer at a time, we added to the pieces of {cue} "
        + (
            "the mean vector of the other class minus that of its own class, both taken from the "
            f"part that the pair is not in ({record.learned_from:,} words in all; on differences "
            "of means as directions, see CausalGym [@arora2024causalgym])."
            if record.direction == "means"
            else "a direction of our own."
        ),
        "Among the pairs that the model had right, we report the share in which it then preferred "
        "the other form, and the mean fall in log-odds. The baseline is a random direction of the "
        "same length for each pair and layer.",
        "We say that the model uses the direction at a layer where it flips at least "
        f"{CLEAR_LEAD * 100:.0f} percentage points more than the baseline, with p < 0.05 by the "
        "exact McNemar test [@mcnemar1947note] and by a bootstrap over sentences, corrected across "
        "layers by Holm's method [@holm1979simple].",
        "Shares have 95% intervals by Wilson's method [@wilson1927probable], widened to those of "
        "the bootstrap where pairs share sentences; the fall in log-odds has the bootstrap's.",
        ""
        if record.majority is None
        else "The probe is logistic regression on standardised features. It was fitted to one "
        f"part, a fifth of which chose its L2 strength, and tested on {record.probed:,} words of "
        f"the other, of which {record.majority:.0%} have the commonest class.",
    ]
    return " ".join(filter(None, sentences))
