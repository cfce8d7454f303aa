from collections import Counter

import pytest

from probing_data.errors import InputError
from probing_data.minimal_pairs.agreement import build_pairs, read_treebank
from probing_data.minimal_pairs.agreement.contrasts import find_contrasts
from tests.probing_data.agreement_treebanks import (
    FINITE,
    NOUNS,
    clause,
    noun,
    regular,
    sentence,
    verb,
)

SHE = "she she PRON Number=Sing|Person=3|PronType=Prs"
SUBJUNCTIVE = "Mood=Sub|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"


@pytest.fixture
def file(tmp_path):
    def write(text, name="xx.conllu"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def added(file):
    """The pairs that some sentences add to a regular treebank, and the reasons for skipping."""

    def find(*sentences):
        before = find_contrasts(read_treebank([file(regular())]), "number")
        after = find_contrasts(read_treebank([file(regular() + "".join(sentences))]), "number")
        known = {each.pair for each in before.found}
        return [each.pair for each in after.found if each.pair not in known], set(after.skipped)

    return find


def test_a_pair_differs_in_the_verb_alone(added):
    (pair,), _ = added(clause("fox", "Sing", "run", attractor=("cat", "Plur")))
    assert (pair.good, pair.bad) == ("the fox near cats runs.", "the fox near cats run.")
    assert (pair.good[slice(*pair.cue)], pair.good[slice(*pair.target)]) == ("fox", "runs")
    assert (pair.value, pair.other_value) == ("Singular", "Plural")
    assert (pair.distance, pair.nouns_between) == (3, 1)


def test_an_auxiliary_agrees_in_place_of_its_verb_and_keeps_its_capitals(added):
    words = noun("dog", "Sing", 3), "going go VERB VerbForm=Part 0 root"
    pairs, _ = added(
        sentence(f"Is be AUX Number=Sing|{FINITE} 3 aux", *words),
        sentence(f"HAS have AUX Number=Sing|{FINITE} 3 aux", *words),
    )
    assert [pair.bad for pair in pairs] == ["Are dog going", "HAVE dog going"]


UNSOUND = {
    "coordinated": [noun("dog", "Plur", 3), noun("cat", "Sing", 1, "conj"), verb("run", "Plur")],
    "typo": ["dgo dog NOUN Number=Sing|Typo=Yes 2 nsubj", verb("run", "Sing")],
    "collective": [noun("team", "Sing", 2), verb("run", "Sing")],
    "quantity": ["ten ten NUM _ 2 nummod", noun("mile", "Plur", 3), verb("be", "Plur")],
    "relative": ["who who PRON Number=Sing|PronType=Rel 2 nsubj", verb("run", "Sing")],
    "does not show": ["you you PRON Person=2|PronType=Prs 2 nsubj", verb("run", "Plur")],
    "subject's form serves": ["sheep sheep NOUN Number=Plur 2 nsubj", verb("run", "Plur")],
    "expletive": ["there there PRON _ 2 expl", verb("be", "Plur"), noun("dog", "Plur", 2)],
    "a name": ["Acme Acme PROPN Number=Sing 2 nsubj", verb("run", "Sing")],
    "does not agree": [noun("fox", "Sing", 2), verb("run", "Plur")],
    "contracted": ["1-2 she's", f"{SHE} 2 nsubj", f"'s be AUX Number=Sing|{FINITE} 0 root"],
    "predicate": [
        noun("problem", "Sing", 3),
        verb("be", "Sing", 3, "cop", "AUX"),
        noun("price", "Plur", 0, "root"),
    ],
}


@pytest.mark.parametrize("reason", UNSOUND)
def test_a_clause_whose_other_form_may_be_right_is_skipped(added, reason):
    pairs, reasons = added(sentence(*UNSOUND[reason]))
    assert not pairs
    assert [each for each in reasons if reason in each]


def test_a_pronoun_of_both_numbers_is_skipped(added):
    pairs, reasons = added(
        *(
            sentence(f"sie sie PRON Number={number}|PronType=Prs 2 nsubj", verb("run", number))
            for number in ("Sing", "Plur")
        )
    )
    assert (pairs, reasons) == ([], {"the subject's form serves both values"})


def test_cells_that_most_verbs_spell_alike_give_no_pair_from_a_variant(added):
    past = FINITE.replace("Pres", "Past")
    forms = [("ran", "ran"), ("sat", "sat"), ("ate", "ate"), ("dreamed", "dreamt")]
    pairs, _ = added(
        *(
            sentence(noun("dog", number, 2), f"{form} {both[0]} VERB Number={number}|{past} 0 root")
            for both in forms
            for form, number in zip(both, ("Sing", "Plur"), strict=True)
        )
    )
    assert not pairs


def test_a_bare_subjunctive_excuses_the_other_form_only_in_a_complement(added):
    def insists(form):
        above = ["insist insist VERB _ 0 root", "that that SCONJ _ 4 mark"]
        return sentence(*above, f"{SHE} 4 nsubj", f"{form} 1 ccomp")

    pairs, _ = added(
        insists(f"go go VERB {SUBJUNCTIVE}"),
        insists(f"stay stay VERB {SUBJUNCTIVE}"),
        insists(f"runs run VERB Number=Sing|{FINITE}"),
        sentence(f"{SHE} 2 nsubj", verb("run", "Sing")),
    )
    assert [pair.bad for pair in pairs] == ["she run"]


def test_an_object_is_a_rival_only_where_objects_also_come_first(added):
    plain = sentence(noun("fox", "Sing", 2), verb("have", "Sing"), noun("cub", "Plur", 2, "obj"))
    fronted = sentence(noun("cub", "Sing", 2, "obj"), verb("have", "Sing"), noun("fox", "Sing", 2))
    assert [pair.good for pair in added(plain)[0]] == ["fox has cubs"]
    assert [pair.good for pair in added(plain, fronted)[0]] == ["cub has fox"]


def test_gender_agrees_in_a_verb_that_has_no_person(file):
    text = "".join(
        sentence(
            f"{name}{ending} {name}{ending} NOUN Gender={gender}|Number=Sing 2 nsubj",
            f"byl{ending} byt VERB Gender={gender}|Number=Sing|Tense=Past 0 root",
        )
        for name in ("dom", "stol")
        for gender, ending in [("Masc", ""), ("Fem", "a")]
    )
    (built,) = build_pairs([file(text)])
    assert built.id == "agreement-gender"
    assert {pair.bad for pair in built.pairs} == {"dom byla", "stol byla", "doma byl", "stola byl"}
    assert "no agreement in person" in " ".join(built.notes)


def test_a_unimorph_file_gives_the_forms_that_the_treebank_lacks(file):
    text = sentence(noun("dog", "Sing", 2), f"bellt bellen VERB Number=Sing|{FINITE} 0 root")
    text += sentence(noun("cat", "Plur", 2), f"ruhen ruhen VERB Number=Plur|{FINITE} 0 root")
    cells = {"t": "PRS;3;SG", "en": "PRS;3;PL", "e": "PRS;1;SG", "te": "PST;3;SG"}
    forms = "".join(
        f"{stem}en\t{stem}{ending}\tV;IND;{tags}\n"
        for stem in ("bell", "ruh")
        for ending, tags in cells.items()
    )
    with pytest.raises(InputError, match="no other form of the verb is known"):
        build_pairs([file(text)])
    (built,) = build_pairs([file(text), file(forms, "deu")])
    assert [pair.bad for pair in built.pairs] == ["dog bellen", "cats ruht"]


def test_a_liking_for_any_one_form_scores_half(file):
    singulars = "".join(clause(f"{each}ling", "Sing", "be") for each in NOUNS)
    (built,) = build_pairs([file(regular() + singulars)], ["number"])
    right = Counter(pair.good[slice(*pair.target)] for pair in built.pairs)
    assert right == dict.fromkeys(["is", "are", "has", "have", "runs", "run"], len(NOUNS))
    assert built.skipped == {"pairs with no opposite, to balance the directions": len(NOUNS)}
    (few,) = build_pairs([file(regular())], ["number"], max_pairs=10)
    assert Counter(pair.value for pair in few.pairs) == {"Singular": 5, "Plural": 5}


def test_tags_that_agree_only_by_chance_are_no_agreement(file):
    text = "".join(
        clause(each, number, "run", of_verb)
        for each in NOUNS
        for number in ("Sing", "Plur")
        for of_verb in ("Sing", "Plur")
    )
    with pytest.raises(InputError, match=r"no agreement in number.* 50% of 32 clauses"):
        build_pairs([file(text)], ["number"])


def test_a_file_without_trees_is_refused(file):
    with pytest.raises(InputError, match="marks no subjects"):
        build_pairs([file(sentence("dogs dog NOUN Number=Plur _ _"))])


def test_chinese_has_no_agreement(shared):
    with pytest.raises(InputError, match=r"no agreement in number.*in person.*in gender"):
        build_pairs([shared / "corpora/ud/zh_gsd-ud-test.conllu"])


def test_the_commoner_form_scores_half_on_a_real_treebank(shared):
    source = [shared / "corpora/ud/de_gsd-ud-test.conllu"]
    counts = read_treebank(source).frequencies
    (built,) = build_pairs(source, ["number"])
    outcomes = Counter()
    for pair in built.pairs:
        right, wrong = pair.forms
        lead = counts[right.lower()] - counts[wrong.lower()]
        outcomes[(lead > 0) - (lead < 0)] += 1
    assert outcomes[1] == outcomes[-1] > 50
