"""Reading minimal pairs, and writing them so that they read back."""

import json
import tempfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing_data.errors import InputError
from probing_data.minimal_pairs import blimp
from probing_data.minimal_pairs.choice import PairChoice
from probing_data.minimal_pairs.loading import load_pairs
from probing_data.minimal_pairs.pair import MinimalPair, PairSet
from probing_data.minimal_pairs.saving import pair_records, pairs_text, separator_of
from tests.probing_data.agreement_treebanks import regular

PAIRS = [
    ("The café opens, she said.", "The café open, she said."),
    ('"Dogs bark" is true.', '"Dogs barks" is true.'),
    *((f"The dog {n} barks at us.", f"The dog {n} bark at us.") for n in range(12)),
]
FRAME = pd.DataFrame(PAIRS, columns=["sentence_good", "sentence_bad"])


def load(pairs=(), **options):
    return load_pairs(PairChoice(pairs=pairs, **options))


def texts(pairs, **options):
    (only,) = load(pairs, **options)
    return [(pair.good, pair.bad) for pair in only.pairs]


@pytest.fixture
def file(tmp_path):
    def write(text, name="mine.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


SAVERS = {
    "a.csv": lambda path: FRAME.to_csv(path),
    "a.tsv.gz": lambda path: FRAME.to_csv(path, sep="\t", index=False),
    "a.txt": lambda path: FRAME.to_csv(path, sep=";", encoding="utf-16", lineterminator="\r\n"),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "a.xlsx": lambda path: FRAME.to_excel(path, startrow=2),
    "a.dat": lambda path: path.write_text(
        "My pairs\n\n" + FRAME.iloc[:, ::-1].to_csv(header=["Sentence Bad", "Sentence Good"])
    ),
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_table_as_people_save_it(tmp_path, name):
    SAVERS[name](tmp_path / name)
    assert texts(tmp_path / name) == PAIRS
    assert load(tmp_path / name)[0].id == "a"


def test_tables_in_memory():
    made = [MinimalPair(*each) for each in PAIRS]
    forms = [FRAME, [FRAME], FRAME.to_dict("records"), FRAME.to_dict("list"), made, iter(PAIRS)]
    for form in (PAIRS, list(map(list, PAIRS)), FRAME.to_numpy(), *forms):
        assert texts(form) == PAIRS
    assert [each.id for each in load({"one": FRAME, "two": PAIRS})] == ["one", "two"]


def test_multiblimps_columns_and_folders(file):
    header = "sen\tverb\twrong_sen\tdistance\tphenomenon\tgrammatical_feature\n"
    for language in ("deu", "nld"):
        path = file(
            header + "Da bellt er.\tbellt\tDa bellen er.\t-1.0\tSV-#\tSG\n", f"{language}/data.tsv"
        )
    german, dutch = load(path.parent.parent)
    assert (german.id, dutch.id) == ("deu/data", "nld/data")
    assert german.pairs == (
        MinimalPair("Da bellt er.", "Da bellen er.", value="SG", distance=1, phenomenon="SV-#"),
    )


@pytest.mark.parametrize("header", [["richtig", "falsch"], ["Satz A", "Satz B"], False])
def test_other_columns_are_asked_for(file, header):
    path = file(FRAME.to_csv(index=False, header=header))
    with pytest.raises(InputError, match="--good-column 1 --bad-column 2"):
        load(path)
    assert texts(path, good_column="1", bad_column=2) == PAIRS
    if header:
        assert texts(path, good_column=header[1], bad_column=header[0])[0] == PAIRS[0][::-1]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("He runs.,,1", "line 3: the bad sentence is missing"),
        ("Yes, he runs.,Yes, he run.,1", "line 3: found 5 cells"),
        ("He runs.,He run.,far", "line 3: distance must be a whole number"),
    ],
)
def test_a_bad_row_is_named(file, row, message):
    with pytest.raises(InputError, match=message):
        load(file(f"sentence_good,sentence_bad,distance\nI run.,I runs.,1\n{row}\nA b.,B a.,2\n"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no pairs to score"),
        ({"suite": "published"}, "The only one is blimp"),
        ({"suite": "blimp", "tasks": "wh_iland"}, "Did you mean 'wh_island'"),
        ({"pairs": PAIRS, "tasks": "wh_island"}, "no set 'wh_island' among yours"),
        ({"pairs": PAIRS, "features": "number"}, "no CoNLL-U treebank"),
        ({"pairs": [FRAME, FRAME]}, "2 sets of pairs are called"),
        ({"suite": "blimp"}, "BLiMP.zip of github.com/alexwarstadt/blimp"),
    ],
)
def test_a_bad_choice_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        load(**options)


def test_stray_spaces_and_missing_numbers(file):
    path = file('good,bad,distance\n"He\xa0runs  home.","He run\nhome.",NA\n')
    assert load(path)[0].pairs == (MinimalPair("He runs home.", "He run home."),)


def saved_and_read(sets, suffix):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"saved{suffix}")
        records = [record for each in sets for record in pair_records(each)]
        path.write_text(text := pairs_text(records, separator_of(path)))
        return text, [(each.id, each.pairs) for each in load(path)]


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".jsonl"])
def test_built_pairs_read_back(file, suffix):
    sets = load(file(regular(attractors=(None, ("cat", "Plur"))), "xx.conllu"), features="number")
    assert [each.id for each in sets] == ["agreement-number"]
    assert saved_and_read(sets, suffix)[1] == [(each.id, each.pairs) for each in sets]


SENTENCES = (
    st.text("ab \"',;|=-@\n", min_size=1, max_size=8)
    .map(lambda text: " ".join(text.split()))
    .filter(bool)
)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=4),
    st.sampled_from([".tsv", ".csv"]),
)
def test_any_text_reads_back_and_is_no_formula(rows, suffix):
    pairs = tuple(MinimalPair(*row) for row in rows)
    text, read = saved_and_read([PairSet("s", "s", "own", pairs)], suffix)
    assert read == [("s", pairs)]
    assert not text.partition("\n")[2].removeprefix('"').startswith(("=", "-", "@"))


def test_blimp_from_a_mirror(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("LINSPECTOR_HOME", str(tmp_path))
    monkeypatch.setenv("LINSPECTOR_DATA_MIRROR", str(shared / "corpora/blimp"))
    sets = load(suite="BLiMP", tasks="WH_island,ellipsis")
    assert [each.id for each in sets] == ["ellipsis_n_bar_1", "ellipsis_n_bar_2", "wh_island"]
    with zipfile.ZipFile(blimp.ARCHIVE.cached) as archive:
        rows = list(map(json.loads, archive.read("data/wh_island.jsonl").splitlines()))
        assert {f"data/{task}.jsonl" for task in blimp.blimp_tasks()} <= set(archive.namelist())
    assert [(each.good, each.bad) for each in sets[2].pairs] == [
        (row["sentence_good"], row["sentence_bad"]) for row in rows
    ]
    assert len(blimp.blimp_tasks()) == 67


def test_a_mirror_with_another_file_is_refused(file, monkeypatch):
    mirror = file("something else", "mirror/BLiMP.zip").parent
    monkeypatch.setenv("LINSPECTOR_DATA_MIRROR", str(mirror))
    with pytest.raises(InputError, match="wrong checksum"):
        load(suite="blimp")
