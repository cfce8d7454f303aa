import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data.building.analysis import agreed_label
from probing_data.building.unimorph import parse_tags, read_plain_unimorph, read_unimorph
from probing_data.tables import parse_table


@pytest.mark.parametrize(
    ("tags", "task", "label"),
    [
        ("N;GEN;SG", "case", "Genitive"),
        ("n; gen; sg;", "feature-count", "3"),
        ("ADJ;NOM/ACC;SG", "case", None),
        ("ADJ;{NOM/ACC};SG", "number", "Singular"),
        ("N;IN+ESS;PL", "case", "Inessive"),
        ("ADJ;MASC+FEM", "gender", "Common"),
        ("V.PTCP.PST", "tense", "Past"),
        ("V;V.PTCP;PST", "pos", "Participle"),
        ("N;SG;PSS1P", "possession", "1P"),
        ("N;GEN(PL;PSS(1,SG))", "possession", "1S"),
        ("N;GEN(PL;PSS(1,SG))", "number", "Plural"),
        ("V;PRS;NOM(3,SG);ACC(1,PL)", "person", "Third"),
        ("V;PRS;NOM(3,SG);ACC(1,PL)", "case", None),
        ("N;SG;PSSD;PSS(3;SG;FEM)", "possession", "3SF"),
        ("N;SG;PSSD;PSS(3;SG;FEM)", "gender", None),
        ("V.CVB.GEN", "pos", "Converb"),
        ("V.CVB.GEN", "case", None),
        ("V.CVB.SIM", "mood", None),
        ("V;PST+RMT;1+INCL", "tense", "Past"),
        ("V;PST+RMT;1+INCL", "person", "First"),
        ("V;PRF+PROG", "aspect", "Perfect+Progressive"),
        ("N;NDEF", "definiteness", "Indefinite"),
        ("N;LGSPEC1", "case", None),
    ],
)
def test_tags(tags, task, label):
    assert agreed_label(parse_tags(tags), task) == label


@given(st.lists(st.sampled_from([*"NV;/+(),{} 1", "NOM", "PSS", "SG", "V.PTCP"])).map("".join))
def test_any_bundle_has_a_bounded_number_of_analyses(tags):
    assert 1 <= len(parse_tags(tags)) <= 64


@given(st.lists(st.sampled_from(["go\twent\tV;PST\n", 'a b \tä"\tN;SG \n', "\n", *' \t"x'])))
def test_the_fast_reader_agrees_with_the_reader_of_tables(pieces):
    text = "".join(["go\tgoes\tV;PRS\n" * 30, *pieces])
    if entries := read_plain_unimorph(text):
        assert entries == read_unimorph(parse_table("t", text))


def test_the_fast_reader_keeps_every_line_and_leaves_headers_alone():
    rows = [(f"l{n // 7}", f"f{n}", "N;SG") for n in range(40_000)]
    text = "\n" + "".join("\t".join(row) + "\n" * (1 + n % 2) for n, row in enumerate(rows))
    entries = read_plain_unimorph(text)
    assert list(zip(entries.lemmas, entries.forms, strict=True)) == [row[:2] for row in rows]
    assert read_plain_unimorph(f"form\tlemma\ttags{text}") is None
