"""Nouns that may take a verb of either number: `the team are`, `eine Reihe von Leuten kamen`.

Treebanks do not mark them, and show too few of them with both verbs. The lists are model-labelled.
"""

_ENGLISH = """
    administration agency airline amount army audience band bank board bulk bunch business cabinet
    cast choir class club coalition commission committee community company congress council couple
    court crew crowd data department dozen enemy faculty family firm gang generation government
    group half handful host jury leadership lot majority management media military minority none
    number opposition orchestra organisation organization pair panel parliament party percent
    percentage personnel plenty police population portion press proportion public quarter range
    remainder rest series set squad staff team third ton total union variety youth
"""
_GERMAN = """
    Anzahl Drittel Dutzend Großteil Gruppe Handvoll Hälfte Mehrheit Mehrzahl Menge Million
    Milliarde Prozent Reihe Vielzahl Viertel
"""
COLLECTIVES = frozenset((_ENGLISH + _GERMAN).split())
