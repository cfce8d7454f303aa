import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data.building.analysis import agreed_label
from probing_data.building.unimorph import parse_tags
from probing_data.building.unimorph_files import read_plain_unimorph, read_unimorph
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
        ("N;INST;SG", "case", "Instrumental"),
        ("V;PAST;IND", "tense", "Past"),
        # Two values of one feature
        ("N;GEN+SG(PL)", "number", "Plural"),
        ("N;GEN+PL(SG)", "number", "Singular"),
        ("N;GEN+PL(SG)", "case", "Genitive"),
        ("N;SG;PL", "number", None),
        ("ADJ;NOM+VOC;PL", "case", None),
        ("N;APUD+ESS;PL", "case", "Essive+Near"),
        ("V;ACT;PASS", "voice", None),
        # A possessor
        ("N;SG;PSSD;PSS3S;FEM", "gender", None),
        ("N;SG;PSSD;PSS3S;FEM", "possession", "3S"),
        ("N;MASC;SG;PSS3SF", "gender", "Masculine"),
        ("N;FEM;PSS(1,SG)", "gender", "Feminine"),
        ("N;PSS(FEM,SG,3)", "possession", "3SF"),
        ("N;COM(PL;PSS(3))", "possession", "3"),
        # A verb's arguments
        ("V;PRS;ARGNO1S;ARGAC3P", "person", "First"),
        ("V;PRS;ARGNO1S;ARGAC3P", "number", "Singular"),
        ("V;ARGNO3SF", "gender", "Feminine"),
        ("V;PRS;ARGAC3P", "number", None),
        ("V;ARGABS3;ARGABSSG;ARGERG1;ARGERGPL", "number", "Plural"),
        ("V;ARGABS3;ARGABSSG;ARGIO1;ARGIOPL", "person", "Third"),
        ("V;ABS(3,SG);ERG(1,PL)", "person", "First"),
        ("V;ABS(3,SG);ERG(1,PL)", "case", None),
        ("V;ABS(2,SG,2,PL)", "number", None),
        ("AUX;NOM(3,SG)", "case", None),
        ("V;V.PTCP;GEN(PL)", "case", "Genitive"),
        ("PRO;NOM(3,SG)", "case", "Nominative"),
        # A noun with a copula: "I am the teachers"
        ("N;PL;PRS;NOM(1,SG)", "number", "Plural"),
        ("N;PL;PRS;NOM(1,SG)", "case", None),
        ("N;PL;PRS;ARGNO1S", "number", "Plural"),
    ],
)
def test_tags(tags, task, label):
    assert agreed_label(parse_tags(tags), task) == label


@given(
    st.lists(st.sampled_from([*"NV;/+(),{} 1", "NOM", "ERG", "ARGNO", "PSS", "SG", "V.PTCP"])).map(
        "".join
    )
)
def test_any_bundle_has_a_bounded_number_of_analyses(tags):
    assert 1 <= len(parse_tags(tags)) <= 64


@given(st.lists(st.sampled_from(["go\twent\tV;PST\n", 'a b \tä"\tN;SG \n', "\n", *' \t"x'])))
def test_the_fast_reader_agrees_with_the_reader_of_tables(pieces):
    text = "".join(["go\tgoes\tV;PRS\n" * 30, *pieces])
    if entries := read_plain_unimorph(text):
        assert entries == read_unimorph(parse_table("t", text))


@pytest.mark.parametrize("last", ["g", "go\tw", "go\twent\tV"])
def test_the_fast_reader_leaves_a_file_that_is_cut_short_to_the_reader_of_tables(last):
    assert read_plain_unimorph("go\tgoes\tV;PRS\n" * 30 + last) is None


def test_the_fast_reader_keeps_every_line_and_leaves_headers_alone():
    rows = [(f"l{n // 7}", f"f{n}", "N;SG") for n in range(40_000)]
    text = "\n" + "".join("\t".join(row) + "\n" * (1 + n % 2) for n, row in enumerate(rows))
    entries = read_plain_unimorph(text)
    assert list(zip(entries.lemmas, entries.forms, strict=True)) == [row[:2] for row in rows]
    assert read_plain_unimorph(f"form\tlemma\ttags{text}") is None
