import pytest
from hypothesis import given
from hypothesis import strategies as st

from memcli.sentences import LONGEST, sentence_spans, sentences
from memcli.terms import matching_spans, query_terms, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I saw Dr. Ruiz at 3.30. It cost £4.50!", ["I saw Dr. Ruiz at 3.30.", "It cost £4.50!"]),
        ("moved house. new job too", ["moved house.", "new job too"]),
        ("I take vitamin D. John F. Smith agrees.", ["I take vitamin D.", "John F. Smith agrees."]),
        ("- milk\n- [x] eggs\n1. Bake it.", ["milk", "eggs", "Bake it."]),
        ("well... maybe not", ["well... maybe not"]),
        ("今日は晴れ。明日は雨。", ["今日は晴れ。", "明日は雨。"]),
        ("Before. ░░░░░ After.", ["Before.", "After."]),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def test_a_line_wrapped_by_an_editor_stays_one_sentence():
    text = "After a great deal of thought and several visits we have moved to\nBergen for good."
    assert sentences(text) == [text]


@given(st.text(st.sampled_from("ab .!\n-1é。"), max_size=1500))
def test_spans_are_ordered_trimmed_and_bounded(text):
    position = 0
    for start, end in sentence_spans(text):
        assert position <= start < end <= start + LONGEST
        assert text[start:end] == text[start:end].strip()
        position = end


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Café", "cafe\u0301"),
        ("Malmø", "MALMO"),
        ("bought", "buying"),
        ("£42,000", "42000"),
        ("Ada’s", "ada"),
    ],
)
def test_spellings_share_their_terms(one, other):
    assert terms(one) == terms(other) != []


def test_marks_that_make_another_letter_are_kept():
    assert terms("й") != terms("и")
    assert terms("हिन्दी भाषा") == ["हिन्दी", "भाषा"]


def test_function_words_count_as_names_or_alone():
    assert query_terms("what will I tell Will about the US") == ["tell", "will", "us"]
    assert query_terms("to be or not") == ["to", "be", "or", "not"]


def test_matches_are_found_in_the_original_text():
    text = "We cycled to the Café in 東京都."
    assert [text[a:b] for a, b in matching_spans(text, "cycling cafe 東京")] == ["cycled", "Café", "東京"]
