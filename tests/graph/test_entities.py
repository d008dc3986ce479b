import pytest

from memcli.graph.names import entity_page
from memcli.records import Mention


def person(name, *aliases, proposer="rules"):
    return Mention(name, "person", ("t0",), 2, aliases, proposer)


def test_a_short_name_and_a_role_find_their_one_bearer(world):
    world.say("2026-01-05", "Ines | works at | Acme", names=[person("Ines")])
    world.say("2026-02-05", names=[person("Inês Duarte", "our auditor")])
    world.say("2026-03-05", "the auditor | works at | Globex")
    assert world.graph.entity("Ines") == world.graph.entity("my auditor") == world.graph.entity("Duarte")
    assert [change.text for change in world.graph.changes(None)] == ["Inês Duarte works at Globex (was Acme)"]


def test_a_second_bearer_makes_a_short_name_ambiguous_except_where_only_one_is_present(world):
    world.say("2026-01-05", "Sam | lives in | Cork", names=[person("Sam"), person("Sam Ito")])
    world.say("2026-02-05", "Sam | lives in | Oslo", names=[person("Sam")])
    assert world.values("Sam Ito") == ["Oslo"]
    world.say("2026-03-05", names=[person("Sam Reyes")])
    assert world.values("Sam Ito") == ["Cork"]
    assert world.values("Sam") == ["Oslo"]


def test_the_owners_names_are_me(world):
    world.say("2026-01-05", "Ada Okafor | lives in | Cork")
    world.say("2026-02-05", "Ada | lives in | Oslo")
    assert world.values("me") == ["Oslo"]
    assert world.graph.entity("ada").page == "entities/Me.md"


def test_a_colleague_with_the_owners_first_name_is_someone_else(world):
    world.say("2026-01-05", "Ada | lives in | Cork", names=[person("Ada", "my colleague")])
    assert world.values("me") == []


@pytest.mark.parametrize(
    "names",
    [
        [person("Mark Ellery", "Marc Ellory"), person("Marc Ellory")],
        [person("Mr Haddad"), person("Mrs Haddad")],
        [Mention("Room 101", "place", count=2, aliases=("Room 102",)), Mention("Room 102", "place", count=2)],
        [Mention("Paris", "place", count=2), person("Paris Nwosu")],
        [Mention("Leeds", "place", count=2), Mention("Leeds University", "organisation", count=2)],
        [person("Tigran"), Mention("Iran", "place", count=2)],
    ],
)
def test_vetoes_keep_names_apart(world, names):
    world.say("2026-01-05", names=names)
    world.say("2026-02-05", names=names)
    assert len(world.pages()) == 2


def test_a_like_spelling_only_suggests_a_merge(world):
    world.say("2026-01-05", names=[person("Katherine Moss"), person("Catherine Moss"), person("Tom Reed")])
    [item] = world.graph.review_items()
    assert {entity.name for entity in item.entities} == {"Katherine Moss", "Catherine Moss"}
    assert len(world.pages()) == 3


def test_a_language_model_breaks_a_tie_and_no_more(world):
    world.say("2026-01-05", names=[person("Sam Ito"), person("Sam Reyes"), person("Sam"), person("Bob")])
    world.say("2026-02-05", names=[person("Sam Ito", "Sam", "Bob", "Sam Reyes", proposer="qwen")])
    assert world.pages() == ["Bob", "Sam Ito", "Sam Reyes"]
    assert world.graph.entity("Sam").name == "Sam Ito"


def test_a_word_in_passing_earns_no_page_until_it_comes_again(world):
    world.say("2026-01-05", "me | lives in | Cork", names=["Cork", "Velcro"])
    assert world.pages() == ["Cork"]
    world.say("2026-02-05", names=["Velcro"])
    assert world.pages() == ["Cork", "Velcro"]


def test_a_fuller_name_moves_the_page(world):
    world.say("2026-01-05", names=[person("Ines")])
    world.graph.mark_rendered(world.graph.stale_pages())
    assert world.graph.stale_pages() == []
    world.say("2026-02-05", names=[person("Ines Duarte")])
    gone = world.graph.stale_pages()[0]
    assert (gone.path, gone.moved_to) == ("entities/people/Ines.md", "entities/people/Ines Duarte.md")


@pytest.mark.parametrize(
    "name", ["../../etc", "A/B", "C#", "a[[b]]|c", "CON", "Me", ".hidden", "名" * 200, "???"]
)
def test_page_names_are_safe_and_distinct(name):
    page = entity_page(name, "thing")
    stem = page.removeprefix("entities/things/").removesuffix(".md")
    assert stem and not set(stem) & set("/\\#[]|?") and not stem.startswith(".")
    assert len(stem.encode()) < 200 and stem not in ("CON", "Me")
    assert page != entity_page(name + "/", "thing")


def test_links_are_typed_or_by_being_named_together(world):
    world.say("2026-01-05", "Ines | works at | Acme", names=[person("Ines"), person("Tom"), "Acme"])
    assert [(link.source, link.label, link.target) for link in world.graph.links("Ines")] == [
        ("Ines", "works at", "Acme"),
        ("Ines", "mentioned with", "Tom"),
    ]
    assert [fact.text for fact in world.graph.view("Acme").referenced] == ["Ines works at Acme"]


def test_a_question_names_entities_by_any_name(world):
    world.say("2026-01-05", "my father | lives in | Cork", names=[person("Ines Duarte"), person("Will")])
    found = world.graph.entities_in("will I see dad at ines duarte's party?")
    assert [entity.name for entity in found] == ["Father", "Ines Duarte"]


def test_a_fact_takes_its_relations_space_unless_the_user_chose_one(world):
    world.say("2026-01-05", "me | lives in | Cork", "me | has | a lathe", space="Hobbies")
    chosen = world.say("2026-02-05", "me | drives | Kia", given="road trip")
    assert {fact.value: fact.space for fact in world.graph.facts()} == {
        "Cork": "Home",
        "a lathe": "Hobbies",
        "Kia": "Road trip",
    }
    assert world.graph.conversations_in("ROAD TRIP") == [chosen]


def test_a_stray_word_before_a_name_does_not_take_it_over(world):
    world.say("2026-01-05", "Noor | lives in | Cork", names=[person("Noor"), person("Woohoo Noor")])
    assert world.graph.entity("Noor").name == "Noor"


def test_initials_are_an_alias_beside_their_name_and_elsewhere_a_suggestion(world):
    world.say("2026-01-05", "me | works at | Open Rail Group", names=["Open Rail Group", "ORG"])
    world.say("2026-02-05", "me | studies at | Leeds Art School", names=["Leeds Art School"])
    world.say("2026-03-05", "me | likes | LAS", names=["LAS"])
    assert world.graph.entity("ORG").name == "Open Rail Group"
    assert [item.entities[0].name for item in world.graph.review_items()] == ["LAS"]


def test_a_role_that_passed_on_means_whoever_has_it_now(world):
    for day, name in (("2025-01-05", "Tom Reed"), ("2026-01-05", "Sana Malik")):
        world.say(day, f"me | dentist | {name}", names=[person(name, "my dentist")])
    assert world.graph.entity("my dentist").name == "Sana Malik"


def test_a_role_links_its_holder_to_the_owner(world):
    world.say("2026-01-05", "Ines | is known as | my daughter", names=[person("Ines", "my daughter")])
    for name in ("me", "Ines"):
        assert [(link.source_key, link.label, link.target) for link in world.graph.links(name)] == [
            ("me", "daughter", "Ines")
        ]
