"""What the rules find. The sentences are model-written, in several voices."""

import datetime as dt

import pytest

STATED = {
    "I live on a narrowboat near Oxford.": "me | lives in | Oxford",
    "ok so we finally moved to leeds last weekend, boxes everywhere lol": "me | lives in | Leeds (begins)",
    "We relocated from Tampa to Boise in March.": "me | lives in | Boise (begins) was Tampa",
    "Since moving to Denver I've had headaches.": "me | lives in | Denver (begins)",
    "Just closed on a house in Tacoma!": "me | lives in | Tacoma (begins)",
    "Dad's in a nursing home now.": "my father | lives in | a nursing home",
    "My best mate Callum's moved up to Aberdeen for work.": "Callum | lives in | Aberdeen (begins)",
    "started at monzo on monday, pretty nervous": "me | works at | Monzo (begins)",
    "First week at Canva done.": "me | works at | Canva",
    "Had lunch with Dara, who now works at Figma.": "Dara | works at | Figma",
    "They made me head of design last week.": "me | works as | head of design (begins)",
    "Ravi took over from Helen as my manager.": "me | reports to | Ravi (begins) was Helen",
    "our pediatrician is dr patel": "me | pediatrician | Dr Patel",
    "Traded in the Civic for a RAV4 yesterday.": "me | drives | RAV4 (begins) was Civic",
    "We switched from Postgres to MySQL.": "me | uses | MySQL (begins) was Postgres",
    "We buy our beans from Ridge Roasters.": "me | gets beans from | Ridge Roasters",
    "I've gone vegan.": "me | eats | vegan (begins)",
    "I'm allergic to penicillin and shellfish.": "me | is allergic to | shellfish",
    "I can't stand cilantro, but I love jazz.": "me | dislikes | cilantro",
    "We adopted a beagle named Biscuit on Sunday.": "me | has pet | Biscuit (begins)",
    "I no longer work for Siemens.": "me | works at | Siemens (ends)",
    "i got laid off from zendesk in jan": "me | works at | Zendesk (ends)",
    "I quit smoking three weeks ago.": "me | practises | smoking (ends)",
    "I used to live in Madrid.": "me | lives in | Madrid (ends)",
    "Tom and I broke up last month.": "me | is with | Tom (ends)",
    "I don't drink coffee.": "me | drinks | coffee (denies)",
    "I'm moving to Berlin next month.": "me | plans to | move to Berlin",
    "We're no longer going to Spain in June.": "me | plans to | go to Spain (ends)",
    "How do I tell my boss that I've moved to Portugal?": "me | lives in | Portugal (begins)",
    "Given that I'm vegetarian, what should I cook?": "me | eats | vegetarian",
    "What's a good gift for my wife Elena?": "Elena | is known as | my wife",
    "Rent: £900 -> £950": "me | rent | £950 (begins) was £900",
}
MEASURED = [
    ("my rent is $1,300", "rent", "$1,300", "money"),
    ("Landlord put the rent up to £950.", "rent", "£950", "money"),
    ("I'm on 50mg of sertraline.", "takes sertraline", "50mg", "quantity"),
    ("The doc bumped my sertraline to 100mg.", "takes sertraline", "100mg", "quantity"),
    ("I have four bikes now.", "has bikes", "four bikes", "count"),
    ("I've read 12 novels so far.", "has read novels", "12 novels", "count"),
    ("I've been doing yoga twice a week.", "does yoga", "twice a week", "frequency"),
    ("Our choir meets on Mondays.", "choir day", "Mondays", "weekday"),
    ("standup moved to 10am", "standup time", "10am", "time"),
    ("I'm on page 220.", "page", "page 220", "number"),
    ("I'm hoping to beat my personal best of 25:50.", "personal best", "25:50", "duration"),
    ("I keep my passport in the desk drawer.", "keeps passport", "in the desk drawer", "location"),
    ("Our demo is next Friday.", "demo", "27 March 2026", "date"),
]
NOT_FACTS = [
    "Should I move to Oslo?",
    "Has my sister moved to Leeds?",
    "I might move to Berlin.",
    "If I move to Leeds, my rent will be £700.",
    "I wish I lived in Rome and worked at Fiat.",
    "I'd love to work at Pixar.",
    "I almost quit my job yesterday.",
    "I was going to move to Oslo but it fell through.",
    "Everyone thinks I moved to London.",
    "It's not true that I quit Acme.",
    "I never moved to Leeds.",
    "I dreamt that I moved to Tokyo.",
    "Imagine I'm a nurse in Toronto. I earn $90k. What's my tax?",
    "I'm in Paris now for a conference.",
    "Thanks, I love these ideas! I'll try the second one.",
    "Paris is the capital of France.",
    'He wrote "I moved to Rome and quit my job".',
    "Translate into French: I live in Paris and I have two dogs.",
    "Is this a scam?\n\nDear Sir,\nI live in Lagos. My budget is $9,000.\nRegards, Bob",
    "> I live in York.\n\nIs that good grammar?",
    "```python\n# I live in York.\nrent = 900\n```",
    "Mieszkam teraz w Krakowie i pracuję w banku.",
]


@pytest.mark.parametrize("sentence", STATED)
def test_finds_what_is_stated(facts, sentence):
    assert STATED[sentence] in facts(sentence)


@pytest.mark.parametrize(("sentence", "attribute", "value", "value_type"), MEASURED)
def test_an_open_slot_is_a_state_with_a_typed_value(read, sentence, attribute, value, value_type):
    claims = [(c.subject, c.kind, c.attribute, c.value, c.value_type) for c in read(sentence).claims]
    assert claims == [("me", "state", attribute, value, value_type)]


@pytest.mark.parametrize("text", NOT_FACTS)
def test_finds_nothing_that_is_not_stated(facts, text):
    assert facts(text) == []


def test_leaving_a_thing_or_a_city_ends_nothing(read):
    claims = read("I left my umbrella at Costa. I left Paris on Sunday. I stopped by the market.").claims
    assert {(claim.kind, claim.effect) for claim in claims} == {("event", "holds")}


def test_one_sentence_can_hold_several_facts(read):
    claims = read("I'm 41, I live in Cork, and I work as a vet at Ashgrove Clinic.").claims
    assert [claim.value for claim in claims] == ["41", "Cork", "Ashgrove Clinic", "vet"]
    assert len({claim.id for claim in claims}) == 4


def test_the_assistant_states_no_facts(facts):
    assert facts(("assistant", "I live in the cloud. Your rent is £900.")) == []


def test_role_play_lasts_until_it_is_called_off(facts):
    turns = ["Let's roleplay. I live in Tortuga.", "I have three ships.", "Ok stop. I live in Hull."]
    assert facts(*turns) == ["me | lives in | Hull"]


def test_pronouns_resolve_to_the_person_meant(facts):
    found = facts("My brother Tom came with my sister Jen.", "She lives in Cork now. He works at Dell.")
    assert {"Jen | lives in | Cork", "Tom | works at | Dell"} <= set(found)


def test_in_a_chat_between_people_i_is_the_speaker(facts):
    found = facts(("Ana", "Hey Ben! I moved to Porto."), ("Ben", "Nice. My mum lives in Faro."))
    assert found == ["Ana | lives in | Porto (begins)", "Ben's mother | lives in | Faro"]


@pytest.mark.parametrize(
    ("first", "then", "fact"),
    [
        ("I live in York.", "Sorry, I meant Leeds, not York.", "me | lives in | Leeds (corrects) was York"),
        ("My rent is 900.", "oops typo, it's 950", "me | rent | 950 (corrects)"),
    ],
)
def test_corrections(facts, first, then, fact):
    assert facts(first, then)[1:] == [fact]


@pytest.mark.parametrize(
    ("sentence", "when", "precision"),
    [
        ("I moved to Bath last Saturday.", dt.date(2026, 3, 14), "day"),
        ("Back in November I joined Acme Ltd.", dt.date(2025, 11, 1), "month"),
        ("I've been living in Lyon since 5 January.", dt.date(2026, 1, 5), "day"),
        ("I'm planning to visit Tokyo in July.", dt.date(2026, 7, 1), "month"),
        ("I quit Acme and moved to Bath on 2 March.", dt.date(2026, 3, 2), "day"),
    ],
)
def test_dates_resolve_against_the_day_they_were_said(read, sentence, when, precision):
    claim = read(sentence).claims[0]
    assert (claim.when, claim.precision, claim.dated) == (when, precision, True)


@pytest.mark.parametrize("sentence", ["I've read ten books this year.", "I booked a flight for 5 June."])
def test_a_date_that_is_about_something_else_dates_nothing(read, sentence):
    (claim,) = read(sentence).claims
    assert (claim.when, claim.dated) == (dt.date(2026, 3, 18), False)
