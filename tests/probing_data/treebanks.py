"""A made-up treebank whose labels can be told from its words."""

import random

from tests.probing_data.samples import write

NOUNS = ("Hund", "Katze", "Garten", "Kinder", "Haus", "Dächer", "Straße", "Bahnhof")


def line(number, form, head="_", relation="_", pos="X"):
    return (str(number), form, form.lower(), pos, "_", "_", str(head), relation, "_", "_")


def sentence(rng, nouns=NOUNS):
    """A subject, a verb and an object, of which either may have a chain of genitives."""
    rows = []

    def phrase(genitives, head, relation):
        for _ in range(1 + genitives):
            noun = len(rows) + 2
            rows.append(line(noun - 1, rng.choice(("der", "die", "den")), noun, "det", "DET"))
            rows.append(line(noun, rng.choice(nouns), head, relation, "NOUN"))
            head, relation = noun, "nmod:poss"

    genitives = rng.randrange(2)
    verb = 2 * genitives + 3
    phrase(genitives, verb, "nsubj")
    rows.append(line(verb, rng.choice(("jagt", "spielen", "führen")), 0, "root", "VERB"))
    phrase(rng.randrange(2), verb, "obj")
    return [*rows, line(len(rows) + 1, ".", verb, "punct", "PUNCT"), ()]


def treebank_rows(sentences=250, seed=0, nouns=NOUNS):
    rng = random.Random(seed)
    return [row for _ in range(sentences) for row in sentence(rng, nouns)]


def write_treebank(path, sentences=250, seed=0, nouns=NOUNS):
    return write(path, treebank_rows(sentences, seed, nouns))
