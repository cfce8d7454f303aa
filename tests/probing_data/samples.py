"""Small inputs, and an invented language whose grammar the tests can check by eye."""

from itertools import product

from probing_data.rows import rows_of

ROWS = [
    (f"{stem}{ending}", label)
    for stem in map("".join, product("bdfgk", "äöü", "ßrs", ["el", "ung"]))
    for ending, label in (("s", "Genitive"), ("n", "Dative"))
]
NOUN_ENDINGS = {"a": "NOM;SG", "os": "GEN;SG", "ai": "NOM;PL", "on": "GEN;PL"}
VERB_ENDINGS = {"em": "IND;PRS;1", "et": "IND;PRS;3", "umme": "IND;PST;1", "utte": "IND;PST;3"}
STEMS = ["".join(parts) for parts in product("bdgklmnp", "aeiou", "rlnst", "aeiou", "bdgk")][::3]


def write(path, rows, separator="\t", top="", encoding="utf-8", end="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((top + "".join(separator.join(row) + end for row in rows)).encode(encoding))
    return path


def task_folder(folder, rows=ROWS, **saved):
    for name, part in (("train", rows[:120]), ("dev", rows[120:160]), ("test", rows[160:])):
        write(folder / f"{name}.txt", part, **saved)
    return folder


def unimorph_rows():
    for number, stem in enumerate(STEMS):
        pos, endings = ("V", VERB_ENDINGS) if number % 2 else ("N", NOUN_ENDINGS)
        for ending, tags in endings.items():
            yield stem, stem + ending, f"{pos};{tags}"


def splits_of(task):
    return rows_of(task)


def assert_disjoint(sets):
    train, dev, test = sets
    assert train and dev and test
    assert not (train & dev or train & test or dev & test)
