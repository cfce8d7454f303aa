"""UniMorph files: `lemma⇥form⇥tags`."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain, count, islice, product

from probing_data.building.analysis import MAX_ALTERNATIVES, TAGS, Analysis, Entries
from probing_data.tables import MAX_LINES, SAMPLE_ROWS, Table, column_name

MAX_TAG_CHARACTERS = 300
COLUMN_NAMES = ({"lemma"}, {"form", "word", "wordform"}, {"tags", "features", "feats", "msd"})
_KNOWN = {row["unimorph"]: (row["task"], row["label"]) for row in TAGS if row["unimorph"]}
_CELL = r'[^\s"][^\t\n]'
_PLAIN = re.compile(rf"\n*+(?:{_CELL}*+\t{_CELL}*+\t{_CELL}{{,{MAX_TAG_CHARACTERS - 1}}}+\n++)*+")
_BLOCK = re.compile(r"(?s:.{1,200000}).*")  # of whole lines


def read_plain_unimorph(text: str) -> Entries | None:
    """Text that is just as UniMorph publishes it, read several times faster than a table."""
    # The rest is left to the reader of tables, which has the messages.
    if not _PLAIN.fullmatch(text) or text.count("\n") > MAX_LINES:
        return None
    entries, strip, parse = Entries(), cache(str.strip), cache(parse_tags)
    for block in _BLOCK.finditer(text):  # so that repeated lemmas and tags are never all held
        cells = list(filter(None, block[0].replace("\n", "\t").split("\t")))
        if not entries.forms and not (_are_bundles(cells[2:3]) and _are_bundles(cells[2::3])):
            return None  # a header, or a table of another kind
        entries.lemmas += map(strip, cells[0::3])
        entries.forms += map(str.strip, cells[1::3])
        entries.analyses += map(parse, cells[2::3])
    return entries if entries.forms else None


def read_unimorph(table: Table) -> Entries | None:
    """None for a table of another kind."""
    start, columns = _layout(table)
    lemma, form, tags = columns
    if not start and table.header({"label"}) == 0:
        return None
    rows = table.rows[start:]
    if not _are_bundles([cells[tags] if len(cells) > tags else "" for _, cells in rows]):
        return None
    last = max(columns)
    for line, cells in rows:
        if len(cells) <= last or not cells[lemma] or len(cells[tags]) > MAX_TAG_CHARACTERS:
            raise table.error(
                line, "expected a lemma, a form and its tags, as in 'go, went, V;PST'."
            )
    parse = cache(parse_tags)
    return Entries.of((cells[lemma], cells[form], parse(cells[tags])) for _, cells in rows)


def _are_bundles(cells: Sequence[str]) -> bool:
    """Whether many of them are several tags, with a part of speech."""
    sample = cells[:: len(cells) // SAMPLE_ROWS + 1]
    bundles = [cell[:MAX_TAG_CHARACTERS] for cell in sample if ";" in cell]
    return 3 * sum(bool(parse_tags(bundle)[0].pos) for bundle in bundles) > len(sample)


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
    bundle = re.sub(r"PSS\((\d)[,;]([SPD])[GLU](?:[,;]([MF])(?:ASC|EM))?\)", r"PSS\1\2\3", bundle)
    if is_verb := "V" in bundle.split(";"):
        bundle = re.sub(r"NOM\(([^()]*)\)", r"\1", bundle)
    # Any other bracket on a verb, or a possessor's, describes another word: it stays one tag.
    other = r"\w+\([^()]*\)" if is_verb else r"PSS\([^()]*\)"
    bundle = re.sub(other, lambda match: re.sub("[(,;)]", ":", match[0]), bundle)
    # V.PTCP.PST has a tense, but the general converb V.CVB.GEN is no genitive.
    bundle = re.sub(r"(V\.PTCP|V\.CVB)\.(?!GEN|SIM)", r"\1;", bundle)
    return re.sub("[(,)]", ";", bundle)


def _analysis(tags: tuple[str, ...]) -> Analysis:
    values: dict[str, set[str]] = {}
    for feature, value in chain.from_iterable(map(_meanings, tags)):
        values.setdefault(feature, set()).add(value)
    classes = values.pop("pos", set())
    # V;V.PTCP is a participle.
    pos = min(classes - {"Verb"} or classes, default=None)
    features = frozenset((feature, "+".join(sorted(each))) for feature, each in values.items())
    return Analysis(pos, features, len(tags))


def _meanings(tag: str) -> list[tuple[str, str]]:
    """Features with their values. A tag that we do not know is a feature of its own."""
    if known := _KNOWN.get(tag):
        return [known]
    if "+" in tag:
        return [each for part in tag.split("+") for each in _meanings(part)]
    if re.fullmatch(r"PSS\d\w*", tag):
        return [("possession", tag[3:])]
    if re.fullmatch(r"(BANTU?|NAKH)[\d-]+", tag):
        return [("gender", tag)]
    return [(tag, tag)]
