from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing.sources.static.lookup import Lookup
from probing_data.spelling import VARIANTS, shared_spelling, shared_spellings, skeletons


def match(words, keys, language):
    """Each word's key, by the two steps that every reader takes."""
    lookup = Lookup(words, language)
    kept = [keys[position] for position in lookup.select(keys)]
    return [kept[position] if position >= 0 else None for position in lookup.resolve(kept)[0]]


@pytest.mark.parametrize(
    ("language", "word", "keys", "expected"),
    [
        ("de", "Haus", ["HAUS", "haus", "Haus"], "Haus"),
        ("de", "Haus", ["HAUS", "haus"], "haus"),
        ("de", "haus", ["HAUS", "Haus"], "HAUS"),
        ("de", "Maße", ["Masse", "masse"], None),
        ("de", "schön", ["schon", "scho\u0308n"], "scho\u0308n"),
        ("de", "scho\u0308n", ["schon", "schön"], "schön"),
        ("de", "New York", ["New", "new york"], "new york"),
        ("de", "a", ["a\nb", "b\na"], None),
        ("tr", "Irak", ["irak", "ırak"], "ırak"),
        ("tr", "İzmir", ["ızmir", "izmir"], "izmir"),
        ("tr", "İzmir", ["İzmir".lower()], "i\u0307zmir"),
        ("tr", "ışık", ["IŞIK"], "IŞIK"),
        ("tr", "sık", ["sik", "SİK"], None),
        ("en", "It", ["ıt", "it"], "it"),
        ("el", "ΟΔΟΣ", ["οδοσ", "οδος"], "οδος"),
        ("el", "οδός", ["οδόσ"], "οδόσ"),
        ("ar", "كَتَبَ", ["كتب"], "كتب"),
        ("ar", "كَتَبَ", ["كتب", "كَتَبَ"], "كَتَبَ"),
        ("ar", "أَكَلَ", ["اكل", "أكل"], "أكل"),
        ("ar", "\u064e", [""], None),
        ("he", "שָׁלוֹם", ["שלום"], "שלום"),
        ("de", "كَتَبَ", ["كتب"], None),
        ("fa", "کِتاب", ["كتاب"], "كتاب"),
        ("ro", "Ştefan", ["ȘTEFAN", "ștefan", "Ștefan"], "Ștefan"),
        ("ro", "Ţară", ["ȚARĂ", "țară"], "țară"),
        ("ro", "ţară", ["țară", "ŢARĂ"], "ŢARĂ"),
        ("ru", "все", ["всё", "все"], "все"),
        ("ru", "мой", ["мои"], None),
        ("be", "усё", ["усе"], None),
        ("ps", "سړي", ["سړی"], None),
        ("ar", "على", ["علي"], None),
        ("ca", "a.m", ["a·m"], None),
        ("ce", "1", ["I", "l"], None),
    ],
)
def test_the_first_step_that_matches_wins(language, word, keys, expected):
    assert match([word], keys, language) == [expected]


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("ro", "știință", "ştiinţă"),
        ("ru", "ёлка", "елка"),
        ("fa", "کیف", "كيف"),
        ("fa", "خانۀ", "خانه\u0654"),
        ("ur", "ہم", "هم"),
        ("uk", "м'яч", "м\u02bcяч"),
        ("fr", "aujourd'hui", "aujourd’hui"),
        ("fr", "Œuvre", "oeuvre"),
        ("uz", "o\u02bbzbek", "o'zbek"),
        ("ca", "col·legi", "coŀlegi"),
        ("ca", "col·legi", "COL.LEGI"),
        ("hy", "Երևան", "ԵՐԵՎԱՆ"),
        ("hy", "և", "եւ"),
        ("he", "צה״ל", 'צה"ל'),
        ("he", "ג׳ירפה", "ג'ירפה"),
        (None, "അവൻ", "അവന\u0d4d\u200d"),
        (None, "হঠাৎ", "হঠাত\u09cd\u200d"),
        ("cv", "чӑваш", "ч\u0103ваш"),
        ("ce", "кӀант", "к1ант"),
        ("ce", "Ӏа", "Iа"),
    ],
)
def test_variant_spellings_match_both_ways_but_an_exact_match_comes_first(language, one, other):
    for word, key in ((one, other), (other, one)):
        assert match([word], [key], language) == [key]
        assert match([word], [key, word], language) == [word]
        assert Lookup([word], language).resolve([key])[1].matched["in a variant spelling"] == 1
    assert shared_spelling(one) == shared_spelling(other)
    assert [*shared_spellings([one, "lil", other])] == [*map(shared_spelling, (one, "lil", other))]


@pytest.mark.parametrize(
    "language", sorted({code for each in VARIANTS for code in each.languages[:1]})
)
@settings(max_examples=8)
@given(data=st.data())
def test_no_filter_loses_a_variant(language, data):
    variant = data.draw(st.sampled_from([each for each in VARIANTS if language in each.languages]))
    parts = [variant.letter, variant.usual, "l", "к", "ե"]
    spellings = st.lists(st.sampled_from([*parts, *map(str.upper, parts)]), min_size=1, max_size=3)
    words, keys = (data.draw(st.lists(spellings.map("".join), min_size=20)) for _ in "12")
    expected = [keys[at] if at >= 0 else None for at in Lookup(words, language).resolve(keys)[0]]
    assert match(words, keys, language) == expected
    letters = str.maketrans(skeletons())
    for word, key in zip(words, expected, strict=True):
        if key:
            assert word.translate(letters) == key.translate(letters)
            assert shared_spelling(word) == shared_spelling(key)


def test_the_summary_counts_each_step_and_shows_unknown_words():
    words = ["Haus", "Baum", "kind", "كَتَبَ", "fehlt"]
    _, summary = Lookup(words, "ar").resolve(["Haus", "baum", "KIND", "كتب"])
    assert summary.matched == dict.fromkeys(
        ["as written", "lower case", "any case", "without vowel marks"], 1
    )
    assert (summary.unknown, summary.unknown_examples) == (1, ("fehlt",))


def one_at_a_time(word, keys):
    word = normalize("NFC", word)
    for same in (word.__eq__, word.lower().__eq__, lambda key: key.lower() == word.lower()):
        for key in keys:
            if same(normalize("NFC", key)):
                return key
    return None


TEXTS = st.lists(st.text("aAäÄ\u0308ß \u00a0\u2028\n", min_size=1, max_size=3), max_size=12)


@given(TEXTS, TEXTS)
def test_looking_up_all_words_at_once_equals_one_at_a_time(words, keys):
    assert match(words, keys, "de") == [one_at_a_time(word, keys) for word in words]


def offered(words, rows, language, batch):
    """The numbers of the rows that were read, and of each word's row. A row is (key, is sound)."""
    lookup, read = Lookup(words, language), []
    for start in range(0, len(rows), batch):

        def take(position, start=start):
            read.append(start + position)
            return rows[start + position][1]

        lookup.offer([key for key, _ in rows[start : start + batch]], take)
    sound = [number for number in read if rows[number][1]]
    positions, _ = lookup.resolve([rows[number][0] for number in sound])
    return read, [sound[position] if position >= 0 else None for position in positions]


def test_a_sound_row_of_the_word_itself_spares_its_variants():
    rows = [("HAUS", True), ("Haus", True), ("haus", True), ("Haus", True)]
    assert offered(["Haus"], rows, "de", 3) == ([1], [1])
    assert offered(["Haus"], [("HAUS", True), ("Haus", False)], "de", 3) == ([1, 0], [0])


SPELLINGS = st.text("aAä\u0308\u064e şș", min_size=1, max_size=2)


@settings(max_examples=500)
@given(
    st.lists(SPELLINGS, max_size=6),
    st.lists(st.tuples(SPELLINGS, st.booleans()), max_size=20),
    st.sampled_from(["de", "ar", "ro"]),
    st.integers(1, 20),
)
def test_sparing_rows_changes_no_match(words, rows, language, batch):
    sound = [number for number, (_, is_sound) in enumerate(rows) if is_sound]
    positions, _ = Lookup(words, language).resolve([rows[number][0] for number in sound])
    expected = [sound[position] if position >= 0 else None for position in positions]
    assert offered(words, rows, language, batch)[1] == expected


@given(
    st.lists(SPELLINGS),
    st.lists(SPELLINGS | st.just(""), min_size=1),
    st.sampled_from(["de", "ar", "ro"]),
)
def test_a_shortlist_has_every_key_that_is_selected(words, keys, language):
    lookup = Lookup(words, language)
    assert set(lookup.shortlist("\n".join(keys))) >= set(lookup.select(keys))


def test_a_shortlist_leaves_out_most_other_keys():
    lookup = Lookup([f"Wort{number}" for number in range(1000)], "de")
    assert len(lookup.shortlist("\n".join(f"Ort{number}" for number in range(1000)))) < 50
