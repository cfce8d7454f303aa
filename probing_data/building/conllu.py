"""CoNLL-U treebanks."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import islice, product
from typing import NamedTuple
from unicodedata import normalize

from probing_data.building.analysis import MAX_ALTERNATIVES, TAGS, Analysis, Entry
from probing_data.building.unimorph import parse_tags
from probing_data.errors import InputError
from probing_data.spelling import caseless

COLUMNS = 10
SUBJECT_LAYERS = ("[subj]", "[nom]", "[erg]", "[abs]")  # the first that a verb has is its subject
_LABELS = {row["ud"]: row["label"] for row in TAGS if row["ud"]}  # by Case=Nom, or by NOUN
_TASKS = {row["ud"].partition("=")[0]: row["task"] for row in TAGS if "=" in row["ud"]}
_START = re.compile(r"^(# *(sent_id|text) *=|1(\t[^\t\n]*){4}\t(_|[^\t\n]+[=;].*)\t.*\t.*\t)", re.M)
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_NO_SPACE = "SpaceAfter=No"


class MultiwordToken(NamedTuple):
    """Several words that are written as one, as `zu` and `dem` are in `zum`."""

    form: str
    size: int  # in words


class Sentence(NamedTuple):
    words: list[Entry]  # the syntactic words: no empty nodes. A blank token has the form ""
    multiword: dict[int, MultiwordToken]  # by the position of the first word
    unspaced: (
        set[int] | None
    )  # where tokens start that no space follows; None if the file is silent
    arcs: list[tuple[str, str]]  # each word's HEAD and DEPREL, unchecked: most tasks need no tree
    file: str
    line: int

    @property
    def key(self) -> str:
        """Equal for a sentence and its repeats."""
        return caseless(" ".join([form for _, form, _ in self.words]))


def is_conllu(text: str) -> bool:
    return bool(_START.search(text, endpos=5000))


def read_conllu(name: str, text: str) -> list[Sentence]:
    parse = cache(_analyses)
    tells_spacing = _NO_SPACE in text
    sentences: list[Sentence] = []
    words: list[Entry] = []
    multiword: dict[int, MultiwordToken] = {}
    unspaced: set[int] = set()
    arcs: list[tuple[str, str]] = []
    distinct: dict[tuple[str, str], tuple[str, str]] = {}  # so that each arc is in memory once
    for line, row in enumerate(io.StringIO(normalize("NFC", text)), 1):
        if row.isspace() or row[0] == "#":
            continue
        cells = row.strip().split("\t")
        if len(cells) != COLUMNS:
            raise InputError(
                f"{name}, line {line}: CoNLL-U has {COLUMNS} columns with tabs between "
                f"them, not {len(cells)}. Correct or remove the sentence."
            )
        number, form, lemma, pos, _, features, head, relation, _, misc = cells
        span = None
        if "-" in number and (span := _RANGE.fullmatch(number)):
            number = span[1]
        elif "." in number:
            continue
        if number == "1" and (words or not sentences):
            words, multiword, unspaced, arcs = [], {}, set(), []
            spacing = unspaced if tells_spacing else None
            sentences.append(Sentence(words, multiword, spacing, arcs, name, line))
        elif number != str(len(words) + 1):
            raise InputError(
                f"{name}, line {line}: the word's ID is '{cells[0][:20]}', expected "
                f"{len(words) + 1}. Correct or remove the sentence."
            )
        if _NO_SPACE in misc:
            unspaced.add(len(words))
        if span:
            multiword[len(words)] = MultiwordToken(form.strip(), max(1, int(span[2]) - len(words)))
        else:
            form = form.strip()
            words.append((form if lemma == "_" else lemma, form, parse(pos, features)))
            arcs.append(distinct.setdefault(arc := (head, relation), arc))
    if not any(sentence.words for sentence in sentences):
        raise InputError(f"{name} has no sentences.")
    if all(form == "_" for sentence in sentences for _, form, _ in sentence.words):
        raise InputError(
            f"{name} has '_' in place of every word, as treebanks do whose text is licensed "
            "apart. Merge the text into it first, as its README explains."
        )
    return sentences


def count_words(sentences: Iterable[Sentence]) -> tuple[Counter[Entry], dict[str, int]]:
    """The words that stand alone in their own spelling, and how many forms never do, by reason."""
    free: list[Entry] = []
    bound: list[Entry] = []
    for words, multiword, *_ in sentences:
        end = 0
        for start, token in multiword.items():
            free += words[end:start]
            bound += words[start : start + token.size]
            end = start + token.size
        free += words[end:]
    counts = Counter(free)
    blank = sum(counts.pop(entry) for entry in list(counts) if not entry[1])
    capitals = [entry for entry in counts if entry[1] != entry[1].lower() and entry[0].islower()]
    for entry in capitals:
        del counts[entry]
    kept = {form for _, form, _ in counts}
    capitalised = {form for _, form, _ in capitals} - kept
    return counts, {
        "forms found only inside a multiword token": len(
            {form for _, form, _ in bound} - kept - capitalised
        ),
        "forms with capitals that their lemma lacks": len(capitalised),
        "blank tokens": blank,
    }


def _analyses(pos: str, features: str) -> tuple[Analysis, ...]:
    """Several where a feature has alternatives, as in Case=Acc,Nom."""
    if "=" not in features and features.strip("_ "):
        analyses = parse_tags(features.replace("|", ";"))
        return tuple(each._replace(pos=_LABELS.get(pos.upper(), each.pos)) for each in analyses)
    given = _with_subject(dict(pair.split("=", 1) for pair in features.split("|") if "=" in pair))
    choices = product(*(values.split(",") for values in given.values()))
    return tuple(
        _analysis(pos, dict(zip(given, values, strict=True)))
        for values in islice(choices, MAX_ALTERNATIVES)
    )


def _with_subject(given: dict[str, str]) -> dict[str, str]:
    """A verb has its subject's person, number and gender, where it has none of its own."""
    for layer in SUBJECT_LAYERS:
        if any(name.endswith(layer) for name in given):
            return {
                name if name.removesuffix(layer) in given else name.removesuffix(layer): value
                for name, value in given.items()
            }
    return given


def _analysis(pos: str, given: dict[str, str]) -> Analysis:
    size = 1 + len(given)
    features = {}
    if "Person[psor]" in given:
        features["possession"] = given.pop("Person[psor]") + given.pop("Number[psor]", "")[:1]
    for name, value in given.items():
        if label := _LABELS.get(f"{name}={value}", value).strip():
            features[_TASKS.get(name, name)] = label
    if pos.upper() not in _LABELS and pos.strip("_ "):
        features[pos] = pos  # as for any tag that we do not know
    return Analysis(_LABELS.get(pos.upper()), frozenset(features.items()), size)
