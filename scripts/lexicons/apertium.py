"""Apertium's analysers, run over frequent words."""

import re
import subprocess

from scripts.lexicons import Readings, common_words, pairs

ANALYSERS = pairs("""
    bg=mkd-bul/bul-mkd ca=spa-cat/cat-spa da=swe-dan/dan-swe nl=afr-nld/nld-afr en=eng-spa/eng-spa
    fr=fra-cat/fra-cat it=cat-ita/ita-cat mk=mkd-bul/mkd-bul pl=pol-szl/pol-szl pt=por-cat/por-cat
    ro=es-ro/ro-es ru=rus-ukr/rus-ukr sh=hbs-eng/hbs-eng es=spa-cat/spa-cat sv=swe-dan/swe-dan
""")
CLASSES = pairs("n=N adj=ADJ adv=ADV vblex=V vbser=V vbhaver=V vbmod=V vaux=V vbdo=V")
# `pst` is absent on purpose: it is the positive degree, not the past.
TAGS = pairs("""
    sg=SG pl=PL du=DU sp=SG/PL p1=1 p2=2 p3=3 def=DEF ind=INDF comp=CMPR sup=SPRL
    m=MASC ma=MASC mi=MASC mp=MASC f=FEM nt=NEUT ut=MASC+FEM mf=MASC/FEM
    nom=NOM acc=ACC gen=GEN dat=DAT ins=INS loc=LOC prp=LOC voc=VOC dg=GEN/DAT par=PRT
    actv=ACT pasv=PASS perf=PFV impf=IPFV imperf=IPFV neg=NEG
    pri=IND;PRS pres=IND;PRS past=IND;PST pii=IND;PST;IPFV ifi=IND;PST;PFV pmp=IND;PST;PRF
    aor=IND;PST fti=IND;FUT fut=IND;FUT futI=IND;FUT prs=SBJV;PRS pis=SBJV;PST fts=SBJV;FUT
    cni=COND imp=IMP inf=NFIN infps=NFIN
    pp=V.PTCP;PST pprs=V.PTCP;PRS pprep=V.PTCP;PRS lp=V.PTCP;PST;ACT ger=V.CVB;PRS supn=V.CVB
""")
# Their analysers call every noun a nominative, and aspect belongs to the verb, not to the tense.
_BALKAN = pairs("nom= acc= dat= voc= pii=IND;PST;LGSPEC1 ct=LGSPEC2")
SPECIAL = {
    "bg": _BALKAN,
    "mk": _BALKAN,
    **dict.fromkeys(("ca", "fr", "pt"), pairs("ger=V.PTCP;PRS")),  # as UniMorph has them
    "en": pairs("ger=V.PTCP;PRS subs=V.PTCP;PRS"),
    "pl": pairs("ger=V.MSDR"),
    "ro": pairs("nom=NOM/ACC"),
    "ru": pairs("aa=ANIM nn=INAN"),
    "sh": pairs("pii=IND;PST;LGSPEC1"),
}
UNMARKED_NOMINATIVE = {"da", "sv"}
_COMPOUND = re.compile(r"[+# ]|<(compound|cmp)")


def analyse(language: str) -> Readings:
    analyser = f"/usr/share/apertium/apertium-{ANALYSERS[language]}.automorf.bin"
    # The full stops keep neighbours in the list from being read as one expression.
    text = "".join(f"{word} .\n" for word in common_words(language))
    output = subprocess.run(
        ["lt-proc", "-w", analyser], input=text, capture_output=True, text=True, check=True
    ).stdout
    readings: Readings = {}
    for form, found in re.findall(r"^\^(\w+)/([^*$][^$]*)\$ ", output, re.MULTILINE):
        simple = [each for each in found.split("/") if not _COMPOUND.search(each)]
        converted = [_convert(each, language) for each in simple]
        if converted and all(converted):  # else the form may also be a function word
            readings[form] = set(filter(None, converted))
    return readings


def _convert(reading: str, language: str) -> tuple[str, str] | None:
    lemma, *tags = re.findall(r"[^<>]+", reading)
    if not tags or tags[0] not in CLASSES:
        return None
    table = TAGS | SPECIAL.get(language, {})
    ours = [tag for theirs in tags[1:] for tag in table.get(theirs, "").split(";") if tag]
    pos = next((tag for tag in ours if tag.startswith("V.")), CLASSES[tags[0]])
    if pos == "V.PTCP" and "adv" in tags:
        pos = "V.CVB"
    if pos == "N" and language in UNMARKED_NOMINATIVE and "GEN" not in ours:
        ours.append("NOM")
    return lemma, ";".join([pos, *sorted({tag for tag in ours if not tag.startswith("V.")})])
