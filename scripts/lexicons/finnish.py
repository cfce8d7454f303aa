"""Finnish, from the Voikko analyser."""

from libvoikko import Voikko

from scripts.lexicons import Readings, common_words, pairs

CLASSES = pairs("nimisana=N laatusana=ADJ teonsana=V seikkasana=ADV")
TAGS = {
    "SIJAMUOTO": pairs("""
        nimento=NOM omanto=GEN osanto=PRT olento=ESS tulento=TRANS kohdanto=ACC sisaolento=IN+ESS
        sisaeronto=IN+ABL sisatulento=IN+ALL ulkoolento=AT+ESS ulkoeronto=AT+ABL ulkotulento=AT+ALL
        vajanto=PRIV seuranto=COM keinonto=INS
    """),
    "NUMBER": pairs("singular=SG plural=PL"),
    "PERSON": pairs("1=1;ACT 2=2;ACT 3=3;ACT 4=PASS"),
    "MOOD": pairs("indicative=IND conditional=COND imperative=IMP potential=POT"),
    "TENSE": pairs("present_simple=PRS past_imperfective=PST"),
    "COMPARISON": pairs("comparative=CMPR superlative=SPRL"),
    "POSSESSIVE": pairs("1s=PSS1S 2s=PSS2S 1p=PSS1P 2p=PSS2P 3=PSS3"),
    "NEGATIVE": pairs("false=POS true=NEG both=POS/NEG"),
}


def analyse(language: str) -> Readings:
    voikko = Voikko(language)
    readings: Readings = {}
    for word in common_words(language):
        found = voikko.analyze(word)
        if found and all(each.get("CLASS") in CLASSES for each in found):
            readings[word] = {(each["BASEFORM"], _tags(each)) for each in found}
    return readings


def _tags(analysis: dict[str, str]) -> str:
    pos = CLASSES[analysis["CLASS"]]
    if analysis.get("SIJAMUOTO") == "kerrontosti":
        return "ADV"
    if "infinitive" in analysis.get("MOOD", ""):
        return "V;NFIN"
    tags = [table.get(analysis.get(key, "")) for key, table in TAGS.items()]
    clitic = "LGSPEC1" if "FOCUS" in analysis or "KYSYMYSLIITE" in analysis else None
    return ";".join(filter(None, ["V.PTCP" if "PARTICIPLE" in analysis else pos, *tags, clitic]))
