"""The in-sentence tasks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, repeat
from typing import NamedTuple, TypeAlias, TypeVar

from probing_data.building.analysis import Analysis, Entry, agreed_label, length_label
from probing_data.building.conllu import MultiwordToken, Sentence
from probing_data.building.sampling import sample_classes, split_of
from probing_data.building.trees import Node, NoTreeError, tree_of
from probing_data.chance import Chance
from probing_data.rows import make_task
from probing_data.spacing import JOINER, SPACE, mark_spacing
from probing_data.task import SIZES, InputType, Task

T = TypeVar("T")

MAX_TOKENS = 200

Piece: TypeAlias = tuple[str, int | None]
"""Some of a sentence's text, and which of its words that is. None for several in one."""


class Token(NamedTuple):
    sentence: str
    position: str
    form: str
    analyses: tuple[Analysis, ...]
    node: Node | None  # None if the sentence has no tree
    head: str | None  # its position; None for the root, and for a head with no text of its own


@dataclass(frozen=True)
class DealtTokens:
    splits: list[list[Token]]  # each in random order
    left_out: Counter[str]  # of every task, by reason
    treeless: dict[str, list[Sentence]]  # by what they have in place of a tree

    @cached_property
    def by_analyses(self) -> list[dict[tuple[Analysis, ...], list[int]]]:
        """The positions of each split's tokens. A treebank has few different analyses."""
        return [_positions(token.analyses for token in tokens) for tokens in self.splits]

    @cached_property
    def by_length(self) -> list[dict[int, list[int]]]:
        return [_positions(len(token.form) for token in tokens) for tokens in self.splits]


def deal_tokens(sentences: Iterable[Sentence], seed: int) -> DealtTokens:
    """Each sentence goes to the split that its text and the seed give."""
    return _deal(((None, sentence) for sentence in sentences), seed)


def keep_tokens(splits: Iterable[Iterable[Sentence]], seed: int) -> DealtTokens:
    """Each sentence stays in its split, or in the first of them if it is in several."""
    return _deal(((at, each) for at, split in enumerate(splits) for each in split), seed)


def why_left_out(sentence: Sentence, seen: set[str]) -> str | None:
    """`seen` has the keys of the sentences that were taken before it."""
    key = sentence.key
    if len(sentence.words) > MAX_TOKENS:
        return f"sentences of over {MAX_TOKENS} words"
    if key in seen:
        return "sentences that repeat an earlier one"
    if JOINER in key or SPACE in key:
        return f"sentences with {JOINER} or {SPACE}, our marks for spacing"
    return None


def _deal(sentences: Iterable[tuple[int | None, Sentence]], seed: int) -> DealtTokens:
    splits: list[list[Token]] = [[], [], []]
    left_out = Counter[str]()
    treeless: dict[str, list[Sentence]] = {}
    seen = set[str]()
    for split, sentence in sentences:
        key = sentence.key
        if reason := why_left_out(sentence, seen):
            left_out[reason] += 1
        else:
            seen.add(key)
            try:
                tree = tree_of(sentence)
            except NoTreeError as fault:
                tree = None
                treeless.setdefault(str(fault), []).append(sentence)
            home = split_of(key, seed) if split is None else split
            splits[home] += _tokens(sentence, tree, left_out)
    chance = Chance("tokens", seed)
    return DealtTokens([chance.shuffled(tokens) for tokens in splits], left_out, treeless)


def _tokens(sentence: Sentence, tree: list[Node] | None, left_out: Counter[str]) -> list[Token]:
    """The words that have characters of their own in the text."""
    text, written = as_written(sentence, left_out)
    positions = {word: str(at) for at, (_, word) in enumerate(written) if word is not None}
    tokens = []
    for form, word in written:
        if word is not None and (analyses := sentence.words[word][2]):
            node = tree[word] if tree else None
            head = positions.get(node.head) if node else None
            tokens.append(Token(text, positions[word], form, analyses, node, head))
    return tokens


def as_written(sentence: Sentence, left_out: Counter[str]) -> tuple[str, list[Piece]]:
    """The sentence to store, and its space-separated pieces."""
    words, multiword, unspaced, *_ = sentence
    written: list[Piece] = []
    space_before: list[bool] = []
    start, space = 0, False
    while start < len(words):
        if token := multiword.get(start):
            pieces = _pieces(token, start, words[start : start + token.size], left_out)
        else:
            pieces = [(words[start][1], start)]
        for piece in pieces:
            if piece[0]:
                written.append(piece)
                space_before.append(space)
            else:
                left_out["blank tokens"] += 1
            space = not piece[0]
        space = space or not unspaced or start not in unspaced
        start += token.size if token else 1
    if not written:
        return "", []
    # Where the file is silent, only the inside of a multiword token is known to have no space.
    told = [None if unspaced is None and each else each for each in space_before]
    return mark_spacing([form for form, _ in written], told), written


def _pieces(
    token: MultiwordToken, start: int, words: list[Entry], left_out: Counter[str]
) -> list[Piece]:
    """`don't` is `do` and `n't`, but `zum` is one piece, with no label."""
    ends = list(accumulate(len(form) for _, form, _ in words))
    joined = "".join(form for _, form, _ in words)
    if len(joined) != len(token.form) or joined.lower() != token.form.lower():
        left_out["words that a contraction spells otherwise, as 'zum' does 'zu dem'"] += len(words)
        return [(token.form, None)]
    return [
        (token.form[end - len(form) : end], word)
        for word, ((_, form, _), end) in enumerate(zip(words, ends, strict=True), start)
    ]


def build_sentence_task(dealt: DealtTokens, task: str, suite: str, seed: int) -> Task:
    if task == "word-length":
        classes = [_classes(each, length_label) for each in dealt.by_length]
    else:
        label_of = cache(lambda analyses: agreed_label(analyses, task))
        classes = [_classes(each, label_of) for each in dealt.by_analyses]
    chosen = sample_classes(classes, Chance(task, seed))
    rows = (
        [(tokens[at].sentence, tokens[at].position, label) for at, label in split]
        for tokens, split in zip(dealt.splits, chosen, strict=True)
    )
    return make_task(task, suite, rows, InputType.WORD_IN_SENTENCE)


def _positions(keys: Iterable[T]) -> dict[T, list[int]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return positions


def _classes(
    groups: Mapping[T, list[int]], label_of: Callable[[T], str | None]
) -> dict[str, list[tuple[int, str]]]:
    """For each label, the positions of as many of its first tokens as a split can use."""
    classes: defaultdict[str, list[int]] = defaultdict(list)
    for key, positions in groups.items():
        if label := label_of(key):
            classes[label] += positions[: SIZES[0]]
    return {
        label: list(zip(sorted(positions)[: SIZES[0]], repeat(label)))
        for label, positions in classes.items()
    }
