import datetime as dt

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memcli.pages import blank_block, has_prose, page_edits, prose_of, split_page
from memcli.pages.block import Manifest, read_manifest
from memcli.pages.lines import LineError, format_line, line_id, parse_line
from memcli.pages.markdown import escape, escape_field, link, one_line, plain
from memcli.pages.prose import with_block

AWKWARD = [
    "·",
    " — “",
    "~~",
    "[[",
    "]]",
    "|",
    "\n",
    "\r",
    "\\",
    " ^f0123456789",
    "<!-- mem:end -->",
    "&mdash;",
]
AWKWARD += ["-->", "%%", ": ", "- ", "](x)", "\x1b[0m", "\u2028", "#tag", '"', "---", "no", "1e3"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), min_size=1).map("".join).filter(one_line)
PERSON = Manifest("entity", "Isla", "person", ("Izzy",))


@given(texts, texts, st.booleans())
def test_any_text_stays_inside_its_field(value, quote, struck):
    fields = ["2026-03", "likes", escape_field(value)]
    text = format_line(fields, f"“{escape(quote)}”", "fabcdef0123", struck=struck)
    line = parse_line(text)
    assert (line.attribute, line.value, line.struck) == ("likes", one_line(value), struck)
    assert line_id(text) == "fabcdef0123"
    assert len(text.splitlines()) == 1 and "[[" not in text


@given(texts)
def test_any_name_survives_the_front_matter_and_the_marker(name):
    manifest = Manifest("entity", one_line(name), "person", (one_line(name),))
    page = with_block("", [], manifest)
    assert read_manifest(split_page(page)) == manifest
    assert yaml.safe_load(page.split("---\n")[1])["aliases"] == [one_line(name)]
    assert page.count("-->") == 2 or "-->" in split_page(page).before
    assert page_edits("p.md", page, dt.datetime(2026, 1, 1)).decisions == []
    assert not has_prose(page)


@given(st.text(), st.text())
def test_prose_is_kept_byte_for_byte(above, below):
    parts = split_page(with_block("", ["one"], PERSON))
    page = with_block(f"{parts.before}{above}\n{parts.block}{below}", ["two"], PERSON)
    assert prose_of(page) == f"{above}\n{below}"


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("- favourite colour: teal", ("", "", "favourite colour", "teal")),
        ("* works at [[Quillmark]]", ("", "", "works at", "Quillmark")),
        ("- 2026-3-4 | works at | [[a/Quillmark|Quill]]", ("2026-03-04", "", "works at", "Quill")),
        ("- 2026-03 · Isla · likes · tea — green", ("2026-03", "Isla", "likes", "tea — green")),
        ("- 2026-03-04 lives in Oslo", ("2026-03-04", "", "lives in", "Oslo")),
        ("- 2026 · rent: £900", ("2026", "", "rent", "£900")),
    ],
)
def test_lines_as_people_type_them(typed, parts):
    line = parse_line(typed)
    assert (line.date, line.subject, line.attribute, line.value) == parts


@pytest.mark.parametrize(
    "typed",
    ["prose", "- call her", "- 2026-02-30 · likes · tea", "- 4 March 2026 · likes · tea", "- likes · "],
)
def test_lines_that_state_no_fact(typed):
    with pytest.raises(LineError):
        parse_line(typed)


def test_a_path_that_no_wikilink_can_hold():
    assert link("ideas/C# [draft].md", "notes") == "[notes](ideas/C%23%20%5Bdraft%5D.md)"
    assert plain(link("a/b.md", "x ]] | y")) == "x y"


def test_only_the_aliases_change_in_the_users_front_matter():
    block = split_page(with_block("", [], PERSON)).block
    theirs = "---\n# mine\ntags:   ['é']\naliases:\n  - Izzy\ntype: person\nborn: 0123\n---\nText\n"
    assert with_block(theirs + block, [], PERSON) == theirs + block
    grown = with_block(theirs + block, [], Manifest("entity", "Isla", "person", ("Izzy", "Iz")))
    assert grown.startswith(theirs.replace("aliases:\n  - Izzy", "aliases: [Izzy, Iz]"))


def test_versions_that_differ_only_in_what_was_generated_blank_alike():
    other = Manifest("entity", "Isla", "person", ("Iz",))
    assert blank_block(with_block("", [], PERSON) + "Mine") == blank_block(with_block("", [], other) + "Mine")
