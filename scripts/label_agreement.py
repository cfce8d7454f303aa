"""Compares the bundled lexicons' labels with the published data, and decides what the suite offers.

    python -m scripts.label_agreement

It rewrites probing_data/catalogue/bundled.tsv and prints the table for docs/tasks.md. Every
published row that a lexicon can label is labelled by the builder's own rules. Rows of the published
class `None` are left out, because built tasks have no such class.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np

from probing_data import SUITES, Task, find_language, load_tasks
from probing_data.building.analysis import LENGTHS, WORD_TASKS, agreed_label, length_label
from probing_data.building.lexicon import Part
from probing_data.building.pairs import LABELS, odd_feature_pairs, shared_feature
from probing_data.building.sampling import TooLittleDataError
from probing_data.building.word_tasks import build_word_task
from probing_data.catalogue import FOLDER
from probing_data.chance import Chance
from probing_data.rows import rows_of
from probing_data.suites.bundled import IN_SENTENCE, SEED, credits, read_lexicon

Word: TypeAlias = tuple[Part, int]  # and its position there

MIN_AGREEMENT = 0.95
# These lexicons lack features that the words have, which would make the tasks' labels false.
INCOMPLETE = {"cs": ("feature-count", "odd-feature", "shared-feature")}
# The published names of classes, where they are not ours.
SYNONYMS = {
    "case": {
        "Essive+In": "Inessive",
        "Allative+In": "Illative",
        "Ablative+In": "Elative",
        "At+Essive": "Adessive",
        "Allative+At": "Allative",
        "Ablative+At": "Ablative",
        "Essive+On": "Superessive",
        "Allative+On": "Sublative",
        "Ablative+On": "Delative",
    },
    "mood": {"Imperative-Jussive": "Imperative"},
    "possession": {f"Possessionby{n}.{m}": n + m[0].upper() for n in "123" for m in ("sg", "pl")},
    "odd-feature": {"lemma": "Lemma"},
    "shared-feature": {"lemma": "Lemma"},
    "word-length": {str(number): name for number, name in enumerate(LENGTHS, 1)},
    "pseudoword": {"0": "Invented", "1": "Real"},
}

# UniMorph's names for the Slavic locative and the Finnish essive.
CASE_SYNONYMS = {
    **dict.fromkeys(("pl", "ru", "sh"), ("Essive", "Locative")),
    "fi": ("Formal", "Essive"),
}


def compare(ours: Task, language: str, words: Mapping[str, Word]) -> Counter[tuple[str, str]]:
    """Count how often each label of the task `ours` meets each published one of `language`.

    `words` gives each form's place in the lexicon.
    """
    task = ours.id
    (theirs,) = load_tasks(language, task)[1]
    synonyms = dict(SYNONYMS.get(task, {}))
    if task == "case" and language in CASE_SYNONYMS:
        synonyms.update([CASE_SYNONYMS[language]])
    built = {row[0]: row[-1] for split in rows_of(ours) for row in split}
    met = Counter[tuple[str, str]]()
    for *forms, published in (row for split in rows_of(theirs) for row in split):
        if task == "pseudoword":
            label = built.get(forms[0])
        else:
            label = _label(task, [words[form] for form in forms if form in words], len(forms))
        if label and published != "None":
            # A published person includes the number: "Third person Plural".
            name = published.split()[0] if task == "person" else published.replace(" ", "")
            met[label, synonyms.get(name, name)] += 1
    return met


def _label(task: str, words: list[Word], needed: int) -> str | None:
    if len(words) < needed:
        return None
    if needed == 2:
        return _pair_label(task, words)
    ((part, at),) = words
    if task == "word-length":
        return length_label(part.lengths[at])
    return agreed_label(part.analyses[part.kinds[at]], task)


def _pair_label(task: str, words: list[Word]) -> str | None:
    # The words may be of different splits, so they get a part of their own.
    columns = (
        np.array([getattr(part, column)[at] for part, at in words])
        for column in ("forms", "lengths", "lemmas", "kinds")
    )
    forms, lengths, lemmas, kinds = columns
    pair = Part(forms, lengths, lemmas, kinds, words[0][0].analyses, size=2)
    if len(both := pair.with_one_reading(np.arange(2))) < 2:
        return None
    if task == "odd-feature":
        codes = odd_feature_pairs(pair, both, Chance(task, SEED)).codes
        return LABELS[codes[0]] if len(codes) else None
    (one,), (other,) = (pair.analyses[kind] for kind in pair.kinds)
    code = shared_feature(one.features, other.features, pair.lemmas[0] == pair.lemmas[1])
    return None if code is None else LABELS[code]


def measure(language: str) -> Iterator[tuple[str, int, int]]:
    """Yield each task of the lexicon of `language`, with the rows that agree and those compared."""
    lexicon = read_lexicon(language)
    words = {form: (part, at) for part in lexicon.parts for at, form in enumerate(part.forms)}
    for task in WORD_TASKS:
        if task in INCOMPLETE.get(language, ()):
            continue
        try:
            ours = build_word_task(lexicon, task, "bundled", SEED)
        except TooLittleDataError:
            continue
        met = Counter[tuple[str, str]]()
        if task in SUITES["published"].offers().get(language, ()):
            met = compare(ours, language, words)
        wrong = Counter({pair: count for pair, count in met.items() if pair[0] != pair[1]})
        if wrong.total() > (1 - MIN_AGREEMENT) * met.total():
            print(language, task, "(ours, published):", wrong.most_common(3), file=sys.stderr)
        yield task, met.total() - wrong.total(), met.total()


def main() -> None:
    offered = [("en", IN_SENTENCE)]
    print("| language | tasks | rows compared | agree | lowest | not compared | dropped |")
    print("|---|--:|--:|--:|---|---|---|")
    codes = {code for entry in credits().values() for code in entry["languages"]}
    for language in sorted(map(find_language, codes), key=lambda each: each.name):
        results = list(measure(language.code))
        shares = {task: agree / rows for task, agree, rows in results if rows}
        dropped = [task for task, share in shares.items() if share < MIN_AGREEMENT]
        kept = [result for result in results if result[0] not in dropped]
        offered += [(language.code, task) for task, _, _ in kept]
        # Both sides count the same letters, so word-length would only flatter the figure.
        counted = [result for result in kept if result[2] and result[0] != "word-length"]
        agree, rows = sum(each[1] for each in counted), sum(each[2] for each in counted)
        lowest = min((task for task, _, _ in counted), key=shares.__getitem__, default=None)
        cells = [
            f"{language.name} (`{language.code}`)",
            str(sum(code == language.code for code, _ in offered)),
            f"{rows:,}",
            f"{agree / rows:.1%}" if rows else "–",
            f"{lowest} {shares[lowest]:.1%}" if lowest else "–",
            ", ".join(task for task, _, rows in kept if not rows and task != "word-length"),
            ", ".join(f"{task} {shares[task]:.1%}" for task in dropped),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    lines = ["language\ttask", *("\t".join(pair) for pair in sorted(offered))]
    (FOLDER / "bundled.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
