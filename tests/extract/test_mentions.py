def test_names_come_with_their_types_and_roles(read):
    text = "I met Nadia Osei, our designer, in Lisbon. She works at Kestrel Labs on the Apollo project."
    found = {mention.name: (mention.type, mention.aliases) for mention in read(text).mentions}
    assert found == {
        "Nadia Osei": ("person", ("our designer",)),
        "Lisbon": ("place", ()),
        "Kestrel Labs": ("organisation", ()),
        "Apollo": ("project", ()),
    }


def test_lower_case_names_are_found(read):
    assert [mention.name for mention in read("my roommate kayla moved to denver").mentions] == [
        "Kayla",
        "Denver",
    ]


def test_sentence_starts_greetings_and_code_are_no_names(read):
    text = "Congrats Maria! Budget is tight. Yesterday was fine.\n```\nclass Widget(Base): pass\n```"
    assert [mention.name for mention in read(text).mentions] == ["Maria"]


def test_a_mention_counts_its_uses_and_turns(read):
    (mention,) = read("I saw Maria.", "Nothing new.", "Maria rang, and I told Maria.").mentions
    assert (mention.count, mention.turns) == (3, ("t0", "t2"))


def test_a_conversation_falls_into_an_area_of_life(read):
    assert read("My doctor changed my tablets and I feel dizzy.").space == "Health"
    assert read("Which hotels near the airport suit a trip to Japan?").space == "Travel"
