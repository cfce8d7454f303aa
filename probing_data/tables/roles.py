"""The roles that the user left open: by a known name, or by a layout that has just one reading."""

from collections.abc import Sequence

from probing_data.tables.columns import Columns
from probing_data.tables.labels import TYPED_NAMES, as_number
from probing_data.tables.layout import Layout
from probing_data.tables.table import are_sentences, column, most

WORDS = ("word", "words", "form", "wordform", "token", "word1", "worda", "form1", "forma")
SENTENCES = ("sentence", "context")
_LABELS = ("label", "labels", "class", "gold", "answer", "tag", "category")
TASK_NAMES = {
    "label": (*_LABELS, *TYPED_NAMES),
    "index": ("index", "idx", "position", "tokenindex", "wordindex"),
    "text": (*WORDS, *SENTENCES, "text"),
    "second_word": ("word2", "wordb", "form2", "formb"),
    "head": ("head",),
}
CORPUS_NAMES = {
    "label": (*_LABELS, "coarselabel", "sentiment", "polarity", "topic", "intent", "target"),
    "text": (
        *("text", "sentence", "question", "review", "content", "tweet", "message", "body"),
        *(name + which for name in ("text", "sentence", "question") for which in "12ab"),
        *("premise", "hypothesis"),
    ),
}
MIN_GROUPS = 20  # fewer are kinds of row, such as nouns and verbs, and too few to split by
BOOKKEEPING = {"", "id", "no", "nr", "row", "unnamed0", "fold"}
SPLIT_NAMES = {
    **dict.fromkeys(("train", "training", "tr"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation", "va"), "dev"),
    **dict.fromkeys(("test", "testing", "te"), "test"),
}


def header_names(columns: Columns, is_corpus: bool) -> set[str]:
    """The names that mark a row as a header."""
    known = CORPUS_NAMES if is_corpus else TASK_NAMES
    return {*known["text"], *known["label"], *columns.names}


def find_roles(layout: Layout, *, is_corpus: bool, is_alone: bool) -> None:
    """A table that is not alone is one split of a task, so no column of it is the split."""
    is_text_chosen = "text" in layout.roles
    for at, role in enumerate(layout.table.roles):
        layout.give(role, [at] if at in layout.free else [])
    if is_alone:
        layout.give("split", [at for at in layout.named(["split"]) if _holds_splits(layout, at)])
    _by_name(layout, is_corpus)
    if missing := [role for role in ("text", "label") if role not in layout.roles]:
        _set_aside(layout, len(missing), is_alone)
        if len(layout.free) < len(missing):
            raise layout.ask(f"no column is left for the {missing[-1]}.", *missing)
        _by_layout(layout, is_corpus, is_alone)
    elif not is_corpus and not is_text_chosen and "index" not in layout.roles:
        layout.drop(layout.named(BOOKKEEPING))
        text = layout.roles["text"]
        for at in (at for at in layout.free if _could_be_index(layout, at, text)):
            problem = f"{layout.title(at)} may be the index of a word in the sentence."
            raise layout.ask(problem, text=text, index=at)


def find_groups(layouts: Sequence[Layout]) -> None:
    """A column called `group` gets that role, if it is filled and no given split divides a group.

    `layouts` are those of one task, training first, with their other roles found.
    """
    first = layouts[0]
    named = first.named(["group"])
    if not named or "group" in first.roles or any(x.roles is not first.roles for x in layouts):
        return
    placed = set[tuple[str, int, str | None]]()
    for number, layout in enumerate(layouts):
        groups, split = column(layout.body, named[0]), layout.roles.get("split")
        marks = [""] * len(groups) if split is None else column(layout.body, split)
        for group, mark in zip(groups, marks, strict=True):
            placed.add((group, number, SPLIT_NAMES.get(mark.lower())))
    names = {group for group, _, _ in placed}
    if "" not in names and MIN_GROUPS <= len(names) == len(placed):
        first.give("group", named[:1])


def _by_name(layout: Layout, is_corpus: bool) -> None:
    give, named, names = layout.give, layout.named, CORPUS_NAMES if is_corpus else TASK_NAMES
    if layout.names[0] in TASK_NAMES["index"]:
        layout.drop([0])  # the rows' numbers
    give("label", named(["label"])[:1] or named(names["label"]))
    if is_corpus:
        give("text", named(["text"])[:1] or named(names["text"]))
        return
    if any(" " in "".join(sample) for sample in layout.samples):
        give("index", [at for at in named(names["index"]) if not _is_numbered(layout, at)][:1])
    if "index" in layout.roles:
        give("text", named((*SENTENCES, "text"))[:1])
        give("head", [*filter(layout.is_numeric, named(names["head"]))])
    else:
        give("second_word", named(names["second_word"]))
    give("text", named(names["text"]))


def _set_aside(layout: Layout, needed: int, is_alone: bool) -> None:
    """Row numbers, sparse notes and the split, as long as `needed` columns are left."""

    def spare(columns: list[int]) -> list[int]:
        return columns if len(layout.free) - len(columns) >= needed else []

    layout.drop(spare(layout.named(BOOKKEEPING) if layout.header else []))
    layout.drop(spare([at for at in layout.free[:1] if _is_numbered(layout, at)]))
    layout.drop(spare([at for at in layout.free if not most(layout.samples[at], bool)]))
    # In the published order the last column is the label, whatever it holds.
    splits = spare([at for at in layout.free[:-1] if _holds_splits(layout, at)])
    layout.give("split", splits if is_alone else [])
    layout.drop(splits)


def _by_layout(layout: Layout, is_corpus: bool, is_alone: bool) -> None:
    """The likeliest roles are taken only if no other column could be meant."""
    likely = _likeliest(layout, is_corpus)
    unclear = [at for at in layout.free if at not in likely.values()]
    if is_corpus:  # its rows have no further part, so ids and addresses are no rivals
        unclear = [at for at in unclear if _rivals_role(layout, at) in likely]
    if likely.keys() - {"text", "label"} and not _is_published_order(layout, likely, is_alone):
        unclear.insert(0, likely.get("index") or likely["second_word"])
    if unclear:
        problem = f"it is not clear what {layout.title(unclear[0])} is for."
        raise layout.ask(problem, **dict(sorted(likely.items(), key=lambda item: item[1])))
    layout.roles |= likely


def _likeliest(layout: Layout, is_corpus: bool) -> dict[str, int]:
    free, likely = list(layout.free), {}
    if is_corpus and "text" not in layout.roles:
        likely["text"] = max(free, key=lambda at: sum(map(len, set(layout.samples[at]))))
        free.remove(likely["text"])
    if "label" not in layout.roles:
        amounts = [] if is_corpus else [*filter(layout.is_numeric, free)]
        fitting = [at for at in free if layout.repeats(at) or at in amounts]
        likely["label"] = (fitting or free)[-1]
        free.remove(likely["label"])
    if not is_corpus and "text" not in layout.roles:
        likely["text"] = text = free.pop(0)
        if free and layout.roles.keys().isdisjoint(("index", "second_word")):
            if _could_be_index(layout, free[0], text):
                likely["index"] = free[0]
            elif not layout.is_numeric(free[0]) and not are_sentences(layout.samples[text]):
                likely["second_word"] = free[0]
    return likely


def _rivals_role(layout: Layout, at: int) -> str | None:
    if layout.repeats(at):
        return "label"
    return (
        "text" if most(layout.samples[at], lambda cell: " " in cell or not cell.isascii()) else None
    )


def _is_published_order(layout: Layout, likely: dict[str, int], is_alone: bool) -> bool:
    """Whether three columns can only be a sentence and an index, or two words, before the label."""
    if likely.get("label", layout.width) < max(likely.values()):
        return False
    if "index" in likely:
        return not layout.header
    if layout.header:  # such as Wort1 and Wort2
        return layout.names[likely["text"]][:-1] == layout.names[likely["second_word"]][:-1] != ""
    return not (is_alone and layout.repeats(likely["second_word"], 10))  # or it is a second label


def _is_numbered(layout: Layout, at: int) -> bool:
    return any(
        all(row[at : at + 1] == (str(n),) for n, (_, row) in enumerate(layout.body, start))
        for start in (0, 1)
    )


def _holds_splits(layout: Layout, at: int) -> bool:
    are_splits = most(layout.samples[at], lambda cell: cell.lower() in SPLIT_NAMES)
    return are_splits and len(set(column(layout.body, at))) > 1


def _could_be_index(layout: Layout, at: int, text: int) -> bool:
    texts = layout.samples[text]
    pairs = zip(map(as_number, layout.samples[at]), texts, strict=True)
    fits = sum(index in range(sentence.count(" ") + 1) for index, sentence in pairs)
    return 2 * fits > len(texts) and " " in "".join(texts)
