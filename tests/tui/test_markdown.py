from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.style import Style

from memcli.tui.widgets.markdown import QuoteFinder, Typesetter

TYPESETTER = Typesetter(defaultdict(Style), dark=True)


def highlighted(source, quote, width=30, start=None):
    lines = TYPESETTER.markdown(source, width)
    spans = QuoteFinder(source, lines).find(quote, source.index(quote) if start is None else start)
    return [(span.line, lines[span.line].crop(span.start, span.end).text) for span in spans]


@pytest.mark.parametrize(
    ("source", "quote", "expected"),
    [
        ("Hello. I live in **Oslo** now. Bye.", "I live in **Oslo** now.", [(0, "I live in Oslo now.")]),
        ("- one\n- I own `two` cats.", "- I own `two` cats.", [(1, "I own two cats.")]),
        ("こんにちは。東京に住む。また。", "東京に住む。", [(0, "東京に住む。")]),
        (
            "Well, that is odd. It wraps over two lines.",
            "It wraps over two lines.",
            [(0, "It wraps"), (1, "over two lines.")],
        ),
    ],
)
def test_a_quote_is_found_in_rendered_text(source, quote, expected):
    assert highlighted(source, quote) == expected


def test_a_repeated_sentence_is_told_apart_by_its_offset():
    assert highlighted("Yes.\nNo.\nYes.", "Yes.", start=9) == [(2, "Yes.")]


@given(
    st.text("ab 1\n\t\r#*_`[]()<>|-!~&;:\\\x1b\x00日🎉", max_size=80), st.integers(1, 40), st.integers(0, 80)
)
def test_any_text_fits_its_width_and_drives_no_terminal(source, width, start):
    lines = TYPESETTER.markdown(source, width)
    assert all(strip.cell_length <= width and strip.text.isprintable() for strip in lines)
    assert all(0 <= span.line < len(lines) for span in QuoteFinder(source, lines).find(source[start:], start))
