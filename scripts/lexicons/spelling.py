"""Spelling dictionaries: words for six languages, and some grammar for Czech and Hungarian."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from probing_data.chance import lot
from scripts.lexicons import Readings, common_words, pairs

DICTIONARIES = pairs("ar=ar cs=cs_CZ et=et_EE eu=eu hu=hu_HU sr=sr_Latn_RS vi=vi_VN")
HUNGARIAN_CLASSES = pairs("noun=N adj=ADJ vrb=V adv=ADV")
HUNGARIAN_CASES = pairs("""
    NOM=NOM ACC=ACC DAT=DAT INSTR=INS CAUS/FIN=PRP TRANS=TRANS TERM=TERM FORM=FRML ESS=ESS
    INE=IN+ESS ELA=IN+ABL ILL=IN+ALL ADE=AT+ESS ABL=AT+ABL ALL=AT+ALL
    SUE=ON+ESS DEL=ON+ABL SBL=ON+ALL
""")
HUNGARIAN_VERBS = pairs("""
    PRES=PRS PAST=PST INDIC=IND COND=COND SUBJ/IMPER=SBJV DEF=DEF INDEF=INDF SG=SG PL=PL 1=1 2=2 3=3
""")


def common(language: str) -> Readings:
    """The frequent words that the dictionary accepts, with their stems."""
    return {
        word: {(_field(line, "st") or word, "") for line in lines}
        for word, lines in _analyses(language).items()
    }


def headwords(language: str) -> Readings:
    """For a language with no frequency list: the dictionary's own entries, in random order."""
    if language == "hy":
        text = _run(["aspell", "--encoding=utf-8", "-d", language, "dump", "master"])
    else:
        file = Path(f"/usr/share/hunspell/{DICTIONARIES[language]}.dic")
        text = file.read_text("iso8859-15" if language == "et" else "utf-8")
    entries = {line.partition("/")[0] for line in text.splitlines()}
    words = [word for word in entries if word.isalpha() and word.islower() and len(word) > 1]
    return {word: {(word, "")} for word in sorted(words, key=lambda word: (lot(word, 1), word))}


def czech(language: str) -> Readings:
    """The dictionary's rule N puts ne- before a word. Only verbs, whose stems end in t, count."""
    analyses = _analyses(language)
    readings: Readings = {}
    for word, lines in analyses.items():
        readings[word] = set()
        for line in lines:
            stem = _field(line, "st") or word
            negated = "fl:N" in line.split()
            affirmed = any("fl:N" in each.split() for each in analyses.get(f"ne{word}", ()))
            is_verb = re.search(r"(at|át|it|ít|et|ět|ýt|out)$", stem) and (negated or affirmed)
            readings[word].add((stem, ("V;NEG" if negated else "V;POS") if is_verb else ""))
    return readings


def hungarian(language: str) -> Readings:
    readings: Readings = {}
    for word, lines in _analyses(language).items():
        converted = [_hungarian(line) for line in lines if "pa:" not in line]  # no compounds
        if converted and all(converted):
            readings[word] = set(filter(None, converted))
    return readings


def _hungarian(line: str) -> tuple[str, str] | None:
    """None for a derived word, or for one with an ending that we do not know."""
    pos = HUNGARIAN_CLASSES.get(_field(line, "po"))
    endings = re.findall(r"\bis:(\S+)", line)
    if not pos or "ds:" in line or (pos != "V" and re.search(r"\b(sp|ip|pr):", line)):
        return None
    tags: list[str | None] = []
    if pos == "V":
        parts = "_".join(endings or re.findall(r"\bts:(\S+)", line)[-1:]).split("_")
        tags = [HUNGARIAN_VERBS.get(part) for part in parts]
    elif pos != "ADV":
        tags = [_hungarian_ending(ending) for ending in endings]
        tags += ["SG"] * ("PL" not in tags) + ["NOM"] * HUNGARIAN_CASES.keys().isdisjoint(endings)
    if not all(tags):
        return None
    return _field(line, "st"), ";".join([pos, *sorted(set(filter(None, tags)))])


def _hungarian_ending(ending: str) -> str | None:
    if owner := re.fullmatch(r"POSS_([SP])[GL]_(\d)", ending):
        return f"PSS{owner[2]}{owner[1]}"
    return "PL" if ending == "PLUR" else HUNGARIAN_CASES.get(ending)


def _analyses(language: str) -> dict[str, list[str]]:
    words = common_words(language)
    output = _run(["hunspell", "-m", "-i", "utf-8", "-d", DICTIONARIES[language]], words)
    analyses: dict[str, list[str]] = {}
    for line in output.splitlines():
        word, _, fields = line.partition(" ")
        if "st:" in fields:
            analyses.setdefault(word, []).append(fields)
    return {word: analyses[word] for word in words if word in analyses}


def _field(line: str, name: str) -> str:
    found = re.search(rf"\b{name}:(\S+)", line)
    return found[1] if found else ""


def _run(command: list[str], lines: Iterable[str] = ()) -> str:
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    return done.stdout.decode(errors="replace")  # hunspell may cut a foreign letter in half
