"""Made-up treebanks in which verbs agree with their subjects."""

NOUNS = ["dog", "cat", "bird", "horse", "girl", "boy", "cook", "king"]
VERBS = {"be": ("is", "are"), "have": ("has", "have"), "run": ("runs", "run")}
FINITE = "Mood=Ind|Person=3|Tense=Pres|VerbForm=Fin"


def sentence(*words):
    """Each word as `form lemma POS features head relation`, or a multiword token as `2-3 form`."""
    rows, number = [], 0
    for word in words:
        cells = word.split()
        if len(cells) == 2:
            rows.append([*cells, *"________"])
            continue
        number += 1
        form, lemma, pos, features, head, relation = cells
        rows.append([str(number), form, lemma, pos, "_", features, head, relation, "_", "_"])
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def noun(lemma, number, head, relation="nsubj"):
    return f"{lemma}{'s' * (number == 'Plur')} {lemma} NOUN Number={number} {head} {relation}"


def verb(lemma, number, head=0, relation="root", pos="VERB"):
    form = VERBS[lemma][number == "Plur"]
    return f"{form} {lemma} {pos} Number={number}|{FINITE} {head} {relation}"


def clause(subject, number, lemma, verb_number=None, attractor=None):
    """`the dog runs.`, or `the dog near cats runs.`"""
    near = ["near near ADP _ 4 case", noun(*attractor, 2, "nmod")] if attractor else []
    at = 3 + len(near)
    words = ["the the DET _ 2 det", noun(subject, number, at), *near]
    return sentence(*words, verb(lemma, verb_number or number), f". . PUNCT _ {at} punct")


def regular(nouns=NOUNS, attractors=(None,)):
    return "".join(
        clause(subject, number, lemma, attractor=attractor)
        for subject in nouns
        for number in ("Sing", "Plur")
        for lemma in VERBS
        for attractor in attractors
    )
