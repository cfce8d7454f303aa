"""A small English treebank that is made up from word lists, for examples that need no file."""

import random
from collections.abc import Iterator
from typing import NamedTuple

NAME = "made-up-english.conllu"
NOTE = (
    "This example's sentences are made up by a program, from a few word lists. They show how the "
    "test works. For figures to report, use a real treebank."
)
SENTENCES = 300
NOUNS = "author baker dancer doctor driver farmer lawyer nurse pilot singer student teacher"
PREPOSITIONS = "near behind beside with"
ADVERBS = "always often never usually"
VERBS = "eat live sing sit sleep speak wait write"
ENDINGS = "here outside alone quietly today"


class Word(NamedTuple):
    form: str
    lemma: str
    pos: str
    features: str
    head: int  # from 1, and 0 for the root
    relation: str


def example_treebank() -> str:
    """In CoNLL-U, and always the same."""
    rng = random.Random(0)
    blocks = []
    for number in range(SENTENCES):
        # Half have one noun between subject and verb, a quarter none, and a quarter two.
        words = list(_sentence(rng, number % 2 == 0, (1, 0, 1, 2)[number // 2 % 4]))
        lines = [f"# text = {' '.join(word.form for word in words[:-1])}."]
        for at, (form, lemma, pos, features, head, relation) in enumerate(words, 1):
            space = "SpaceAfter=No" if at == len(words) - 1 else "_"
            lines.append(
                f"{at}\t{form}\t{lemma}\t{pos}\t_\t{features}\t{head}\t{relation}\t_\t{space}"
            )
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n\n"


def _sentence(rng: random.Random, is_plural: bool, nouns_between: int) -> Iterator[Word]:
    """Such as "The pilot near the bakers sings here." or "The pilots often sing alone."."""

    def plain(words: str, pos: str, head: int, relation: str) -> Word:
        form = rng.choice(words.split())
        return Word(form, form.lower(), pos, "_", head, relation)

    subject, *others = rng.sample(NOUNS.split(), 1 + nouns_between)
    has_adverb = rng.random() < 0.5
    verb_at = 3 + 3 * nouns_between + has_adverb
    yield plain("The", "DET", 2, "det")
    yield _noun(subject, is_plural, verb_at, "nsubj")
    for noun_at, noun in zip(range(5, verb_at, 3), others, strict=True):
        yield plain(PREPOSITIONS, "ADP", noun_at, "case")
        yield plain("the", "DET", noun_at, "det")
        yield _noun(noun, rng.random() < 0.5, noun_at - 3, "nmod")
    if has_adverb:
        yield plain(ADVERBS, "ADV", verb_at, "advmod")
    verb = rng.choice(VERBS.split())
    features = f"Mood=Ind|{_number(is_plural)}|Person=3|Tense=Pres|VerbForm=Fin"
    yield Word(verb if is_plural else f"{verb}s", verb, "VERB", features, 0, "root")
    yield plain(ENDINGS, "ADV", verb_at, "advmod")
    yield plain(".", "PUNCT", verb_at, "punct")


def _noun(lemma: str, is_plural: bool, head: int, relation: str) -> Word:
    form = f"{lemma}s" if is_plural else lemma
    return Word(form, lemma, "NOUN", _number(is_plural), head, relation)


def _number(is_plural: bool) -> str:
    return "Number=Plur" if is_plural else "Number=Sing"
