"""CoNLL-U treebanks."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, product
from typing import TypeAlias
from unicodedata import normalize

from probing_data.building.analysis import MAX_ALTERNATIVES, TAGS, Analysis, Entry
from probing_data.errors import InputError

Sentence: TypeAlias = list[Entry]

COLUMNS = 10
_LABELS = {row["ud"]: row["label"] for row in TAGS if row["ud"]}  # by Case=Nom, or by NOUN
_TASKS = {row["ud"].partition("=")[0]: row["task"] for row in TAGS if "=" in row["ud"]}
_START = re.compile(r"^(# *(sent_id|text) *=|1(\t[^\t\n]*){4}\t(_|[^\t\n]+=.*)\t.*\t.*\t)", re.M)


def is_conllu(text: str) -> bool:
    return bool(_START.search(text, endpos=5000))


def read_conllu(name: str, text: str) -> list[Sentence]:
    """Each sentence's syntactic words: no multiword-token ranges and no empty nodes."""
    parse = cache(_analyses)
    sentences: list[Sentence] = []
    expected = 1
    for line, row in enumerate(io.StringIO(normalize("NFC", text)), 1):
        if row.isspace() or row[0] == "#":
            continue
        cells = row.strip().split("\t")
        if len(cells) != COLUMNS or not cells[1].strip():
            raise InputError(
                f"{name}, line {line}: CoNLL-U has {COLUMNS} filled columns with tabs between "
                f"them, not {len(cells) - cells.count('')}. Correct or remove the sentence."
            )
        number, form, lemma, pos, _, features = cells[:6]
        if number == "1":
            sentences.append([])
            expected = 1
        elif "-" in number or "." in number:
            continue
        elif number != str(expected):
            raise InputError(
                f"{name}, line {line}: the word's ID is '{number[:20]}', expected {expected}. "
                "Correct or remove the sentence."
            )
        sentences[-1].append((form if lemma == "_" else lemma, form, parse(pos, features)))
        expected += 1
    if not sentences:
        raise InputError(f"{name} has no sentences.")
    if all(form == "_" for sentence in sentences for _, form, _ in sentence):
        raise InputError(
            f"{name} has '_' in place of every word, as treebanks do whose text is licensed "
            "apart. Merge the text into it first, as its README explains."
        )
    return sentences


def entries_of(sentences: Iterable[Sentence]) -> Iterator[Entry]:
    """The words, but for those whose capitals come from their place in the sentence."""
    for sentence in sentences:
        for entry in sentence:
            lemma, form, _ = entry
            if form == form.lower() or not lemma.islower():
                yield entry


def _analyses(pos: str, features: str) -> tuple[Analysis, ...]:
    """Several where a feature has alternatives, as in Case=Acc,Nom."""
    given = dict(pair.split("=", 1) for pair in features.split("|") if "=" in pair)
    choices = product(*(values.split(",") for values in given.values()))
    return tuple(
        _analysis(pos, dict(zip(given, values, strict=True)))
        for values in islice(choices, MAX_ALTERNATIVES)
    )


def _analysis(pos: str, given: dict[str, str]) -> Analysis:
    size = 1 + len(given)
    features = {}
    if "Person[psor]" in given:
        features["possession"] = given.pop("Person[psor]") + given.pop("Number[psor]", "")[:1]
    for name, value in given.items():
        if label := _LABELS.get(f"{name}={value}", value).strip():
            features[_TASKS.get(name, name)] = label
    return Analysis(_LABELS.get(pos.upper()), frozenset(features.items()), size)
