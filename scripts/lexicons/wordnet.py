"""English part of speech in context: WordNet's example sentences, as CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from probing_data.chance import lot

CLASSES = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
ENDINGS = {"noun": ("", "s", "es"), "verb": ("", "s", "es", "d", "ed", "ing")}
SENTENCES_A_CLASS = 3000
MIN_TOKENS = 4


def treebank() -> str:
    """Only the word that a sentence illustrates is tagged.

    Words of several classes come first, because they are the ones that need their context.
    """
    examples = {name: sorted(set(_examples(name))) for name in CLASSES}
    classes = Counter(word for found in examples.values() for word in {row[2] for row in found})
    sentences = []
    for name, found in examples.items():
        found.sort(key=lambda row: (classes[row[2]] == 1, lot(" ".join(row[0]), 1)))
        for tokens, position, _ in found[:SENTENCES_A_CLASS]:
            tags = ["_"] * position + [CLASSES[name]] + ["_"] * (len(tokens) - position - 1)
            rows = enumerate(zip(tokens, tags, strict=True), 1)
            rest = "\t_" * 6
            sentences.append("".join(f"{n}\t{word}\t_\t{tag}{rest}\n" for n, (word, tag) in rows))
    return "\n".join(sentences) + "\n"


def _examples(name: str) -> Iterator[tuple[tuple[str, ...], int, str]]:
    for line in Path(f"/usr/share/wordnet/data.{name}").read_text("ascii").splitlines():
        if line.startswith(" "):  # the licence
            continue
        head, _, gloss = line.partition(" | ")
        fields = head.split()
        words = [word.partition("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        forms = {word + ending for word in words for ending in ENDINGS.get(name, ("",))}
        for example in re.findall(r'"([^"]+)"', gloss):
            tokens = tuple(re.findall(r"\w+(?:['-]\w+)*|\S", example))
            places = [place for place, token in enumerate(tokens) if token in forms]
            if len(places) == 1 and len(tokens) >= MIN_TOKENS:
                yield tokens, places[0], tokens[places[0]]
