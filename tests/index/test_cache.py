import shutil

from memcli import Memory
from memcli.cache import vault_cache_dir

QUERIES = ("the cats", "Lockhart budget", "wedding")


def results(path):
    with Memory.open(path) as memory:
        return [memory.search(query) for query in QUERIES]


def test_a_deleted_cache_gives_the_same_results_as_one_grown_bit_by_bit(story):
    for number in range(10):
        story.add(text=f"Wedding present idea {number}: the cats cannot come.")
    (story.path / story.entries()[0].path).unlink()
    before = results(story.path)
    shutil.rmtree(vault_cache_dir(story.path))
    assert results(story.path) == before


def test_small_segments_are_merged(memory):
    for number in range(9):
        memory.add(text=f"Jar {number} holds plum jam.")
    assert len(list(vault_cache_dir(memory.path).glob("*/segments/*"))) < 8
    assert len(memory.search("plum jam")) == 9


def test_garbage_of_the_right_size_is_noticed(story):
    before = results(story.path)
    story.close()
    for pattern in ("*.seg", "*.faiss", "passages.npy", "catalogue.sqlite"):
        for file in vault_cache_dir(story.path).rglob(pattern):
            file.write_bytes(b"\xff" * file.stat().st_size)
        assert results(story.path) == before


def test_hand_edits_show_at_the_next_call_and_reading_writes_nothing(story):
    conversation = story.path / story.conversation("A warning light").path
    conversation.write_text(conversation.read_text().replace("Honda Jazz", "Nissan Micra"))
    (story.path / "Shed.md").write_text("# Shed\n\nThe padlock code is on the calendar.\n")
    files = {file: file.read_bytes() for file in story.path.rglob("*.md")}

    assert "Nissan Micra" in story.search("Micra")[0].text
    assert story.search("Honda", keywords_only=True) == []
    assert not any("Honda" in fact.value for fact in story.facts())
    hit = story.search("padlock")[0]
    assert (hit.path, hit.speaker) == ("Shed.md", "user")
    assert {file: file.read_bytes() for file in story.path.rglob("*.md")} == files

    story.add(text="Nothing much happened.")
    assert any("Micra" in fact.value for fact in story.facts())


def test_a_copied_file_counts_once_and_survives_the_original(story):
    original = story.path / story.conversation("A warning light").path
    shutil.copy(original, original.with_name("z-copy.md"))
    assert len(story.search("horseshoe", keywords_only=True)) == 1
    original.unlink()
    assert story.search("horseshoe", keywords_only=True)[0].path.endswith("z-copy.md")


def test_generated_pages_are_never_hits(story):
    assert all(
        hit.path.startswith(("conversations/", "notes/")) for hit in story.search("Alasdair", limit=99)
    )
    assert len(story.conversations()) == 14


def test_an_open_memory_follows_a_rebuild_by_another(story):
    before = story.search("wedding")
    with Memory.open(story.path) as other:
        other.reindex()
    assert story.search("wedding") == before
