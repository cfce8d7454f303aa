"""The train, dev and test rows of a user's task: as they made them, or cut from one table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress

from probing_data.chance import lot
from probing_data.errors import InputError
from probing_data.rows import Cells
from probing_data.spelling import caseless, shared_spellings
from probing_data.tables import Examples
from probing_data.task import SIZES, SPLITS, InputType, LabelType

MIN_ROWS = 20
MIN_SHARE = 0.03
MAX_UNSEEN = 0.1  # of a split's rows. Fewer are rare classes; more are other names for the labels


def make_splits(read: Sequence[Examples], seed: int) -> tuple[list[list[Cells]], list[str]]:
    """The three splits, and for each table a note on what the user should know of them."""
    first = read[0]
    is_class = first.label_type == LabelType.CLASS
    if is_class and len(set(labels := first.cells["label"])) == 1:
        problem = f"this row and all that follow have the label '{labels[0][:40]}'."
        raise first.error("label", labels[0], f"{problem} A task needs at least two classes.")
    if "split" in first.cells:
        parts = [part for split in SPLITS if (part := _marked(read, split))]
    else:
        parts = [(each.rows(), each.cells.get("group", [])) for each in read]
    splits = [rows for rows, _ in parts]
    notes: list[list[str]] = [[] for _ in read]
    if len(parts) == 1:
        splits = _cut(first, seed)
    elif len(parts) == 2:
        (rows, groups), name = parts[0], first.layout.table.name
        splits[:1] = split_rows(name, rows, seed, first.input_type, groups, is_class, SIZES[:2])
        notes[0].append(f"no dev rows were given, so {len(splits[1]):,} were cut from train")
    trained = {row[-1] for row in splits[0]}
    for each, said in zip(read, notes, strict=True):
        if unseen := set(each.cells["label"]) - trained if is_class else set():
            said.append(f"no training row has {each.places(unseen)}")
        for rows in splits[1:] if unseen else ():
            if sum(row[-1] in unseen for row in rows) > MAX_UNSEEN * len(rows):
                raise InputError(
                    f"{each.layout.table.name}: no training row has the label "
                    f"{each.places(unseen)}. Training has {', '.join(sorted(trained)[:10])}. "
                    "Spell the labels alike, or remove those rows."
                )
    return splits, ["; ".join(said) for said in notes]


def _marked(read: Sequence[Examples], split: str) -> tuple[list[Cells], list[str]] | None:
    """The rows that a column marks as this split, and their groups. Only dev may have none."""
    rows: list[Cells] = []
    groups: list[str] = []
    for each in read:
        is_marked = [mark == split for mark in each.cells["split"]]
        rows += compress(each.rows(), is_marked)
        groups += compress(each.cells.get("group", ()), is_marked)
    if rows or split == "dev":
        return (rows, groups) if rows else None
    layout = read[0].layout
    raise layout.ask(
        f"{layout.title(layout.roles['split'])} marks no row as {split}. Mark some, or ignore "
        "that column to have the table split for you.",
        ignore=layout.roles["split"],
    )


def _cut(examples: Examples, seed: int) -> list[list[Cells]]:
    name, rows = examples.layout.table.name, examples.rows()
    if len(rows) < MIN_ROWS:
        raise InputError(f"{name} has {len(rows)} rows. A table to split needs {MIN_ROWS} or more.")
    is_class = examples.label_type == LabelType.CLASS
    counts = Counter(examples.cells["label"] if is_class else ())
    if rare := {label for label, count in counts.items() if count < len(SPLITS)}:
        raise examples.layout.ask(
            f"{name}: too few rows to split have the label {examples.places(rare)}. A class needs "
            f"{len(SPLITS)} or more. Correct those rows, remove them, or add more."
        )
    groups = examples.cells.get("group", ())
    return split_rows(name, rows, seed, examples.input_type, groups, by_class=is_class)


def split_rows(
    name: str,
    rows: list[Cells],
    seed: int,
    input_type: InputType,
    groups: Sequence[str] = (),
    by_class: bool = True,
    sizes: Sequence[int] = SIZES,
) -> list[list[Cells]]:
    """Each class in proportion to `sizes`, with no word, sentence or group in two splits."""
    splits: list[list[Cells]] = [[] for _ in sizes]
    filled: defaultdict[str, list[int]] = defaultdict(lambda: [0] * len(sizes))
    links = [row[:2] for row in rows] if input_type == InputType.TWO_WORDS else []
    first_texts: dict[str, str] = {}
    for row, group in zip(rows, groups, strict=False):
        links.append((row[0], first_texts.setdefault(group, row[0])))
    # Variant spellings of a word get one vector.
    first_spellings: dict[str, str] = {}
    texts = [*(row[0] for row in rows), *chain.from_iterable(links)]
    for text, spelling in zip(texts, shared_spellings(texts), strict=True):
        if (first := first_spellings.setdefault(spelling, text)) != text:
            links.append((text, first))
    clusters = _clusters(rows, links)
    for _, cluster in sorted(clusters.items(), key=lambda item: lot(item[0], seed)):
        cluster.sort()
        counts, half = filled[cluster[0][-1] if by_class else ""], len(cluster) / 2
        shares = [(count + half) / size for count, size in zip(counts, sizes, strict=False)]
        split = shares.index(min(shares))
        counts[split] += len(cluster)
        splits[split] += cluster
    if min(map(len, splits)) < MIN_SHARE * len(rows) or len({row[-1] for row in splits[0]}) < 2:
        unit = "word" if input_type in (InputType.WORD, InputType.TWO_WORDS) else "sentence"
        unit += " and group" if groups else ""
        raise InputError(
            f"{name} cannot be split with each {unit} in one split only: too many rows share "
            "them, or the classes are too small. Add rows, or split it yourself, with a column "
            "'split' or into three files named train, dev and test."
        )
    return splits


def _clusters(rows: list[Cells], links: Iterable[Cells]) -> dict[str, list[Cells]]:
    """The rows that share a text, directly or through a chain of links, by their least text."""
    parents: dict[str, str] = {}

    def root(text: str) -> str:
        while (parent := parents.get(text, text)) != text:
            parents[text] = text = parents.get(parent, parent)
        return text

    for first, second in links:
        least, other = sorted((root(caseless(first)), root(caseless(second))))
        parents[other] = least
    clusters = defaultdict(list)
    for row in rows:
        clusters[root(caseless(row[0]))].append(row)
    return clusters
