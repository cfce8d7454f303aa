"""A sentence's dependency tree, from its HEAD and DEPREL columns."""

from functools import lru_cache
from typing import NamedTuple

from probing_data.building.conllu import Sentence

ROOT = -1  # in place of a head
NO_TREE = "no tree"


class Node(NamedTuple):
    head: int  # a position among the sentence's words
    relation: str  # universal, so `nmod` for `nmod:poss`. Empty if the file gives none
    depth: int  # 0 for the root


class NoTreeError(Exception):
    """What the sentence has in place of a tree."""


def tree_of(sentence: Sentence) -> list[Node]:
    """A node for each word."""
    if all(head == "_" for head, _ in sentence.arcs):
        raise NoTreeError(NO_TREE)
    positions = _positions(len(sentence.arcs))
    try:
        heads = [positions[head] for head, _ in sentence.arcs]
    except KeyError:
        raise NoTreeError("a head that is missing or out of range") from None
    if heads.count(ROOT) > 1:
        raise NoTreeError("several roots")
    relations = [_universal(relation) for _, relation in sentence.arcs]
    return list(map(Node, heads, relations, _depths(heads)))


def _depths(heads: list[int]) -> list[int]:
    depths = []
    for head in heads:
        depth = 0
        while head != ROOT:
            head, depth = heads[head], depth + 1
            if depth == len(heads):
                raise NoTreeError("a cycle of heads")
        depths.append(depth)
    return depths


@lru_cache(maxsize=256)
def _positions(words: int) -> dict[str, int]:
    """What each valid HEAD means: IDs count from 1, and 0 marks the root."""
    return {str(position + 1): position for position in range(ROOT, words)}


@lru_cache(maxsize=1024)
def _universal(relation: str) -> str:
    return relation.partition(":")[0].strip().strip("_").lower()
