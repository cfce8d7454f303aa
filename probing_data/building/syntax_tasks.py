"""The tasks on a treebank's trees. Both leave out punctuation, which attaches by convention."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from probing_data.building.analysis import Analysis, agreed_label
from probing_data.building.conllu import Sentence
from probing_data.building.notes import rare_note
from probing_data.building.sampling import TooLittleDataError, require_rows, sample
from probing_data.building.sentence_tasks import DealtTokens, Token
from probing_data.building.trees import NO_TREE, ROOT, Node
from probing_data.chance import Chance
from probing_data.rows import Cells, make_task
from probing_data.task import SIZES, InputType, LabelType, Task

RELATION, DEPTH = SYNTAX_TASKS = ("dependency-relation", "tree-depth")


def build_syntax_task(dealt: DealtTokens, task: str, suite: str, seed: int) -> Task:
    if not _has_trees(dealt) and dealt.treeless:
        raise TooLittleDataError(
            "the treebank has no trees: its HEAD column is empty"
            if dealt.treeless.keys() == {NO_TREE}
            else "no sentence has a well-formed tree"
        )
    if task == DEPTH:
        built = make_task(task, suite, _depth_rows(dealt), InputType.WORD_IN_SENTENCE)
        return replace(built, label_type=LabelType.NUMBER)
    if not any(node.relation for _, node in _dependents(dealt)) and any(_dependents(dealt)):
        raise TooLittleDataError("the treebank names no relations: its DEPREL column is empty")
    rows = sample(map(_relation_rows, dealt.splits), Chance(task, seed))
    return make_task(task, suite, rows, InputType.TWO_WORDS_IN_SENTENCE)


def syntax_notes(dealt: DealtTokens, tasks: Sequence[Task]) -> list[str]:
    """What the two tasks lack, apart from punctuation and the root's relation."""
    notes = []
    if _has_trees(dealt) or dealt.treeless.keys() != {NO_TREE}:
        notes += _treeless_notes(dealt.treeless)
    for task in (task for task in tasks if task.id == RELATION):
        used, rare, headless = set(task.train.labels), Counter[str](), 0
        for token, node in _dependents(dealt):
            if token.head is None:
                headless += 1
            elif node.relation not in used:
                rare[node.relation or "_"] += 1
        if headless:
            why = "words whose head is blank or inside a contraction"
            notes.append(f"Left out of {RELATION}: {why} ({headless:,}).")
        if rare:
            notes.append(rare_note(RELATION, rare))
    return notes


def _treeless_notes(treeless: Mapping[str, list[Sentence]]) -> list[str]:
    return [
        f"Left out of {RELATION} and {DEPTH}: sentences with {fault} ({len(sentences):,}; "
        f"the first is in {sentences[0].file}, line {sentences[0].line})."
        for fault, sentences in treeless.items()
    ]


def _relation_rows(tokens: list[Token]) -> Iterator[Cells]:
    for token, node in _nodes(tokens):
        if token.head is not None and node.relation:
            yield token.sentence, token.position, token.head, node.relation


def _depth_rows(dealt: DealtTokens) -> list[list[Cells]]:
    """A random sample. Balancing would stress the rare depths, and so raise the correlation."""
    splits: list[list[Cells]] = [
        [(token.sentence, token.position, str(node.depth)) for token, node in islice(nodes, size)]
        for nodes, size in zip(map(_nodes, dealt.splits), SIZES, strict=True)
    ]
    require_rows(splits)
    if any(len({row[-1] for row in rows}) < 2 for rows in splits):
        raise TooLittleDataError("all the words of a split have the same depth")
    return splits


def _has_trees(dealt: DealtTokens) -> bool:
    return any(token.node for tokens in dealt.splits for token in tokens)


def _dependents(dealt: DealtTokens) -> Iterator[tuple[Token, Node]]:
    return (each for tokens in dealt.splits for each in _nodes(tokens) if each[1].head != ROOT)


def _nodes(tokens: list[Token]) -> Iterator[tuple[Token, Node]]:
    """The words that are in a tree, without punctuation."""

    @cache
    def is_punctuation(analyses: tuple[Analysis, ...]) -> bool:
        return agreed_label(analyses, "pos") == "Punctuation"

    for token in tokens:
        if token.node and token.node.relation != "punct" and not is_punctuation(token.analyses):
            yield token, token.node
