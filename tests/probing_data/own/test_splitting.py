from collections import Counter
from itertools import pairwise

import pytest

from probing_data import InputError, InputType
from probing_data.own.splitting import split_rows
from tests.probing_data.samples import ROWS, STEMS, assert_disjoint


def split(rows, seed=0, input_type=InputType.WORD):
    return split_rows("t", rows, seed, input_type)


def test_each_class_is_split_seven_two_one():
    counts = [Counter(label for _, label in rows) for rows in split(ROWS)]
    assert counts == [{"Genitive": size, "Dative": size} for size in (63, 18, 9)]


def test_only_the_seed_changes_the_split():
    assert split(ROWS) == split(ROWS[::-1]) != split(ROWS, seed=1)


def test_a_word_stays_in_one_split_whatever_its_case_or_label():
    rows = [*ROWS, *((word.capitalize(), "Other") for word, _ in ROWS)]
    splits = split(rows)
    assert sorted(row for each in splits for row in each) == sorted(rows)
    assert_disjoint({word.lower() for word, _ in each} for each in splits)


def test_a_sentence_stays_in_one_split():
    rows = [(f"{word} ist da", index, label) for word, label in ROWS for index in "012"]
    assert_disjoint(
        {row[0] for row in each} for each in split(rows, input_type=InputType.WORD_IN_SENTENCE)
    )


def test_pairs_that_share_a_word_stay_together():
    rows = [(stem + one, stem + two, one) for stem in STEMS for one, two in ("ab", "cd", "bc")]
    assert_disjoint(
        {word for row in each for word in row[:2]} for each in split(rows, 0, InputType.TWO_WORDS)
    )


def test_pairs_that_cannot_be_kept_apart_are_refused():
    with pytest.raises(InputError, match="split it yourself"):
        split([(one, two, one[1]) for one, two in pairwise(STEMS)], 0, InputType.TWO_WORDS)


def test_variant_spellings_of_a_word_stay_in_one_split():
    rows = [(f"{letter}a{n}", "ab"[n % 2]) for n in range(100) for letter in "\u015f\u0219"]
    splits = split_rows("table", rows, 0, InputType.WORD)
    assert sum(len({word[1:] for word, _ in split}) for split in splits) == 100


@pytest.mark.parametrize(("letter", "vowel"), [("ك", "\u064e"), ("ש", "\u05b8")])
def test_a_word_with_and_without_vowel_marks_stays_in_one_split(letter, vowel):
    rows = [(f"{letter}{mark}{n}", "ab"[n % 2]) for n in range(100) for mark in ("", vowel)]
    assert_disjoint({word.replace(vowel, "") for word, _ in each} for each in split(rows))
