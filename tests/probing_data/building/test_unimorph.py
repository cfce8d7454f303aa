import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data.building.analysis import agreed_label
from probing_data.building.unimorph import parse_tags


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
        ("N;LGSPEC1", "case", None),
    ],
)
def test_tags(tags, task, label):
    assert agreed_label(parse_tags(tags), task) == label


@given(st.lists(st.sampled_from([*"NV;/+(),{} 1", "NOM", "PSS", "SG", "V.PTCP"])).map("".join))
def test_any_bundle_has_a_bounded_number_of_analyses(tags):
    assert 1 <= len(parse_tags(tags)) <= 64
