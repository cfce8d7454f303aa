import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing_data.spacing import mark_spacing
from probing_data.task import InSentence, in_running_text, quoted, tokens_of, word_of


@pytest.mark.parametrize(
    ("sentence", "text"),
    [
        ("Ja , sie kommt ( heute ) nicht .", "Ja, sie kommt (heute) nicht."),
        ("¿ Vienes ?", "¿Vienes?"),
        ('He said " no " - twice', 'He said " no " - twice'),
        ("a .5 share :( really", "a .5 share :( really"),
        ("他 在 2004 年 去 了 New York 。", "他在2004年去了New York。"),
        ("猫 が パン を 食べ た 。", "猫がパンを食べた。"),
        ("แมว กิน ปลา 3 ตัว", "แมวกินปลา 3 ตัว"),
        ("고양이가 밥을 먹는다 .", "고양이가 밥을 먹는다."),
        ("The sign 中 means middle", "The sign 中 means middle"),
        ("I do ￭n't know", "I don't know"),
        ("Ah oui ␣!", "Ah oui !"),
        ("các học␣sinh đến", "các học sinh đến"),
    ],
)
def test_a_sentence_is_spaced_as_its_language_writes_it(sentence, text):
    for position, token in enumerate(tokens_of(sentence)):
        target = InSentence(sentence, position)
        span = in_running_text(target)
        assert span.text == text
        assert text[span.start : span.end] == word_of(target) == token


def test_the_text_is_composed_and_a_repeated_word_keeps_its_place():
    assert in_running_text("u\u0308ber") == ("über", 0, 4)
    assert in_running_text(InSentence("u\u0308ber , u\u0308ber", 2)) == ("über, über", 6, 10)


def test_a_quotation_has_no_marks():
    assert quoted(InSentence("I do ￭n't know .", 2)) == "I do[n't] know."
    assert quoted(InSentence("I do ￭n't know .", 3), 1) == "n't [know]."


def test_marks_are_written_only_where_the_rule_is_wrong():
    assert mark_spacing(["Ja", ",", "gut"], [False, False, True]) == "Ja , gut"
    assert mark_spacing(["do", "n't", "!"], [False, False, True]) == "do ￭n't ␣!"


TOKENS = st.sampled_from(
    ["a", "b c", "中", "中 文", "ก", "1", ",", "(", "a(", "!", "?!", "。", '"']
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(TOKENS, st.booleans()), min_size=1, max_size=8))
def test_any_spacing_survives_being_stored(pairs):
    tokens, space_before = zip(*pairs, strict=True)
    sentence = mark_spacing(tokens, space_before)
    text = "".join(f" {token}" if space else token for token, space in pairs).lstrip()
    assert tokens_of(sentence) == list(tokens)
    assert in_running_text(InSentence(sentence, 0)).text == text
