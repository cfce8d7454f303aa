"""UniMorph files: `lemma⇥form⇥tags`."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import count, islice, product

from probing_data.building.analysis import Analysis
from probing_data.building.lexicon import Entry
from probing_data.catalogue import read_table
from probing_data.tables import SAMPLE_ROWS, Table, column_name

MAX_ALTERNATIVES = 64
MAX_TAG_CHARACTERS = 300
COLUMN_NAMES = ({"lemma"}, {"form", "word", "wordform"}, {"tags", "features", "feats", "msd"})


@cache
def _meanings() -> dict[str, tuple[str, str]]:
    rows = read_table("features")
    return {row["unimorph"]: (row["task"], row["label"]) for row in rows if row["unimorph"]}


def is_unimorph(table: Table) -> bool:
    """Whether the column of tags is mostly bundles that include a part of speech."""
    start, (_, _, tags) = _layout(table)
    if not start and table.header({"label"}) == 0:
        return False
    sample = [cells for _, cells in table.rows[:: len(table.rows) // SAMPLE_ROWS + 1]]
    bundles = [cells[tags] for cells in sample if len(cells) > tags and ";" in cells[tags]]
    tagged = sum(bool(parse_tags(bundle[:MAX_TAG_CHARACTERS])[0].pos) for bundle in bundles)
    return 3 * tagged > len(sample)


def read_unimorph(table: Table) -> Iterator[Entry]:
    parse = cache(parse_tags)
    start, (lemma, form, tags) = _layout(table)
    last = max(lemma, form, tags)
    for line, cells in islice(table.rows, start, None):
        if len(cells) <= last or not cells[lemma] or len(cells[tags]) > MAX_TAG_CHARACTERS:
            raise table.error(
                line, "expected a lemma, a form and its tags, as in 'go, went, V;PST'."
            )
        yield cells[lemma], cells[form], parse(cells[tags])


def _layout(table: Table) -> tuple[int, list[int]]:
    """The first row of data, and the columns of the lemma, the form and the tags."""
    header = table.header({"lemma"})
    if header is None or any(";" in cell for cell in table.rows[header][1]):
        return 0, [0, 1, 2]
    names = [column_name(cell) for cell in table.rows[header][1]]
    named = [[at for at, name in enumerate(names) if name in usual][:1] for usual in COLUMN_NAMES]
    spare = (at for at in count() if [at] not in named)
    return header + 1, [found[0] if found else next(spare) for found in named]


def parse_tags(bundle: str) -> tuple[Analysis, ...]:
    """The analyses that a bundle stands for: several where it has alternatives, as in NOM/ACC."""
    tags = [tag for part in _flatten(bundle.upper()).split(";") if (tag := part.strip("{} "))]
    choices = product(*(tag.split("/") for tag in tags))
    return tuple(map(_analysis, islice(choices, MAX_ALTERNATIVES)))


def _flatten(bundle: str) -> str:
    """UniMorph 4 nests tags, as in N;GEN(PL;PSS(1,SG)) and V;PRS;NOM(3,SG);ACC(1,PL)."""
    bundle = re.sub(r"PSS\((\d)[,;]([SP])[GL]\)", r"PSS\1\2", bundle)
    if is_verb := "V" in bundle.split(";"):
        bundle = re.sub(r"NOM\(([^()]*)\)", r"\1", bundle)
    # Any other bracket on a verb, or a possessor's, describes another word: it stays one tag.
    other = r"\w+\([^()]*\)" if is_verb else r"PSS\([^()]*\)"
    bundle = re.sub(other, lambda match: re.sub("[(,;)]", ":", match[0]), bundle)
    bundle = re.sub(r"(V\.PTCP|V\.CVB)\.", r"\1;", bundle)
    return re.sub("[(,)]", ";", bundle)


def _analysis(tags: tuple[str, ...]) -> Analysis:
    values: dict[str, set[str]] = {}
    for tag in tags:
        feature, value = _meaning(tag)
        values.setdefault(feature, set()).add(value)
    classes = values.pop("pos", set())
    # V;V.PTCP is a participle.
    pos = min(classes - {"Verb"} or classes, default=None)
    features = frozenset((feature, "+".join(sorted(each))) for feature, each in values.items())
    return Analysis(pos, features, len(tags))


def _meaning(tag: str) -> tuple[str, str]:
    """The feature and its value. A tag that we do not know is a feature of its own."""
    meanings = _meanings()
    if tag in meanings:
        return meanings[tag]
    if re.fullmatch(r"PSS\d\w*", tag):
        return "possession", tag[3:]
    if re.fullmatch(r"(BANTU|NAKH)[\d-]+", tag):
        return "gender", tag
    parts = [meanings.get(part, (tag, tag)) for part in tag.split("+")]
    if len({feature for feature, _ in parts}) == 1:
        return parts[0][0], "+".join(sorted({value for _, value in parts}))
    return tag, tag
