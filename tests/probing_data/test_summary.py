import json
from dataclasses import asdict, astuple, replace

import pytest

from probing_data import InputType, InSentence, LabelType, summarise
from probing_data.rows import make_task
from probing_data.task import quoted_row


def test_a_summary_counts_classes_and_shows_each():
    train = [("a b c", "1", "Noun")] * 9 + [("d e", "0", "Verb")]
    task = make_task("pos", "own", [train, train[:2], train[-1:]], InputType.WORD_IN_SENTENCE)
    summary = json.loads(json.dumps(asdict(summarise(task))))
    assert (summary["name"], summary["in_context"]) == ("Part of speech", True)
    assert summary["rows"] == {"train": 10, "dev": 2, "test": 1}
    assert summary["classes"] == {"Noun": 11, "Verb": 2}
    assert summary["examples"][:2] == [
        {"text": "a [b] c", "label": "Noun"},
        {"text": "[d] e", "label": "Verb"},
    ]


def test_numbers_are_shown_by_their_range():
    rows = [(f"w{n}", f"{n},5") for n in range(-100, 401)]
    task = make_task("rating", "own", [rows, rows[:1], rows[-1:]], InputType.WORD)
    summary = summarise(replace(task, label_type=LabelType.NUMBER))
    assert (summary.classes, astuple(summary.numbers)) == ({}, (-100.5, 150.5, 400.5))
    assert [each.label for each in summary.examples] == [f"{n},5" for n in range(-100, 401, 100)]


def test_two_words_are_marked_in_their_one_sentence():
    rows = [("I do ￭n't know .", "2", "3", "advmod")]
    task = make_task("t", "own", [rows] * 3, InputType.TWO_WORDS_IN_SENTENCE)
    assert summarise(task).examples[0].text == "I do[n't] {know}."


@pytest.mark.parametrize(
    ("word", "head", "text"),
    [(1, 4, "a [b] c d {e} f"), (6, 2, "b {c} d … f [g] h"), (7, 7, "g {[h]}")],
)
def test_a_short_quote_keeps_both_words(word, head, text):
    assert quoted_row([InSentence("a b c d e f g h", at) for at in (word, head)], "", 1) == text
