import pytest

from probing_data.building.analysis import Entries
from probing_data.building.dictionary_marks import without_marks


def respelled(paradigms):
    """From `lemma: forms; lemma: forms`. Each comes with several first letters, to be many."""
    rows = [
        (start + lemma.strip(), start + form, ())
        for start in ("", "b", "d", "g")
        for lemma, forms in (each.split(":") for each in paradigms.split(";"))
        for form in forms.split()
    ]
    return " ".join(without_marks(Entries.of(rows))[0].forms[: len(rows) // 4])


@pytest.mark.parametrize(
    ("paradigms", "plain"),
    [
        ("воўк: во́ўк ваўко́ў; край: кра́й", "воўк ваўкоў край"),
        ("ру́ка: ру́ки; ѓавол: ѓа́вол", "руки ѓавол"),
        ("žena: žêna ženámi; kost: kóst kostí", "žena ženami kost kosti"),
        ("kuća: kȕća kȕćē; noć: nȏć", "kuća kuće noć"),
        ("upė: ùpė ùpių; ranka: rankà rañką; sūnus: sūnùs sūnų̃", "upė upių ranka ranką sūnus sūnų"),
        (
            "parlare: parlàre pàrlo parlò parlerà; potere: potére poté",
            "parlare parlo parlò parlerà potere poté",
        ),
        ("كَتَبَ: كَتَبْتُ", "كتبت"),
    ],
    ids=["be", "Cyrillic lemmas", "sl", "sh", "lt", "it", "ar"],
)
def test_dictionary_marks_go_and_the_spelling_stays(paradigms, plain):
    assert respelled(paradigms) == plain


@pytest.mark.parametrize(
    "paradigms",
    [
        "hablar: hablar habló hablábamos; comer: comí",
        "acheter: achète acheté achetâmes",
        "mala: mala malā malām",
        "māsa: māsā; galva: galvā; roka: rokā",
        "cânta: cânta cântă; lăsa: lasă",
        "học: học; ma: ma; má: má",
        "ещё: ещё; елка: ёлка; она: ѝ",
        "کٲشُر: کٲشَر",
    ],
    ids=["es", "fr", "lv", "lv, in part", "ro", "vi", "ru and bg", "ks"],
)
def test_accents_of_the_spelling_stay(paradigms):
    forms = [form for each in paradigms.split(";") for form in each.split(":")[1].split()]
    assert respelled(paradigms) == " ".join(forms)
