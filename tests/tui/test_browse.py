import datetime as dt

from memcli.tui.widgets.link_graph import LinkGraph


def holds(rows, *words):
    return any(all(word in row for word in words) for row in rows)


async def test_changes_for_a_period_are_grouped_by_space(story, tui):
    async with tui() as user:
        await user.press("f3")
        await user.pick("Dunkeld")
        rows, change = user.rows(), user.screen.rows.item
        assert holds(rows, "14 Mar 2026", "Perth → Dunkeld")
        above = reversed(user.screen.rows.rows[: user.screen.rows.highlighted])
        assert next(row.columns.plain for row in above if not row.item) == change.space
        await user.sees("“I moved to Dunkeld last Saturday")

        await user.press("slash")
        await user.paste("March 2026")
        await user.press("enter")
        expected = story.changes(dt.date(2026, 3, 1), dt.date(2026, 3, 31))
        assert {row.item.fact for row in user.screen.rows.rows if row.item} == {c.fact for c in expected}
        assert user.screen.chart.series[0].days == [change.date for change in reversed(expected)]

        await user.press("slash")
        await user.paste("the twelfth of never")
        await user.press("enter")
        await user.sees("Cannot read")


async def test_as_of_cuts_the_timeline_and_shows_what_was_true(story, tui):
    async with tui() as user:
        await user.press("f3", "t")
        assert holds(user.rows(), "Dunkeld")
        await user.press("at")
        await user.paste("February 2026")
        await user.press("enter")
        assert user.rows()[0] == "February 2026"
        assert not holds(user.rows(), "Dunkeld")

        await user.press("t")
        await user.sees("True on 28 Feb 2026")
        assert holds(user.rows(), "You live in Perth")
        await user.press("]")
        await user.sees("True on 31 Mar 2026")
        assert holds(user.rows(), "You live in Dunkeld")

        await user.pilot.click(user.screen.chart, offset=(16, 0))
        await user.idle()
        assert user.screen.as_of.value.endswith("Sep 2025")


async def test_an_entity_is_found_by_filter_and_has_facts_history_mentions_and_backlinks(story, tui):
    async with tui() as user:
        await user.press("f4", "slash", *"catr", "enter")
        assert [row.item.name for row in user.screen.listing.rows.rows if row.item] == ["Catriona"]
        await user.press("enter")
        rows = user.rows()
        now, history = rows.index("Now"), rows.index("History")
        assert holds(rows[now:history], "Norvane Energy")
        assert holds(rows[history:], "worked at Halden & Rowe")

        await user.pick("After the weekend")
        await user.press("enter")
        assert user.screen.reader.conversation.title == "After the weekend"
        await user.press("escape")

        await user.pick("Norvane Energy")
        await user.press("right")
        assert user.screen.entity.name == "Norvane Energy"
        assert holds(user.rows()[user.rows().index("Backlinks") :], "Catriona works at")


async def test_the_graph_is_walked_by_keyboard_with_back_and_forward(story, tui):
    async with tui() as user:
        await user.visit("Catriona")
        await user.press("g")
        assert isinstance(user.app.focused, LinkGraph)
        await user.pick("Norvane Energy")
        await user.press("right")
        await user.sees("Catriona › Norvane Energy", "◀─ works at")

        await user.press("left")
        assert user.screen.entity.name == "Catriona"
        assert user.screen.graph.item.name == "Norvane Energy"
        await user.press("]")
        assert user.screen.entity.name == "Norvane Energy"
        await user.press("[", "[", "[")
        assert user.screen.entity.key == "me"


async def test_conversations_by_date_and_space_with_facts_beside_their_turn(story, tui):
    async with tui(size=(140, 40)) as user:
        await user.press("f5")
        assert user.rows()[0].startswith("June 2026")
        await user.press("s")
        headings = {
            row.columns.plain.split()[0]
            for row in user.app.focused.rows[:-1]
            if not row.item and row.columns.plain
        }
        assert headings >= set(story.conversation_spaces().values())

        await user.press("slash", *"whom", "enter")
        await user.sees("• the DVLA and your insurers")
        beside = next(line for line in user.text().splitlines() if "I moved to Dunkeld" in line)
        assert "◆ You live in Dunkeld" in beside

        await user.press("enter", "n")
        assert story.fact(user.screen.selected_fact).value == "Dunkeld"


async def test_a_long_conversation_opens_at_the_turn_and_keeps_its_place_when_resized(memory, tui):
    turns = [f"**User:** Line {n}.\n\n**Assistant:** Reply {n} with **some** words." for n in range(120)]
    turns[90] = "**User:** Go on.\n\n**Assistant:** The **quince** needs [pruning](https://example.org)."
    memory.add(text="\n\n".join(turns), title="Long")
    async with tui() as user:
        await user.paste("quince")
        await user.press("down", "enter")
        await user.sees("The quince needs pruning", "Reply 91")
        await user.pilot.resize_terminal(60, 20)
        await user.idle()
        await user.sees("The quince needs pruning")
        await user.press("home")
        await user.sees("Line 0.")
        await user.press("end")
        await user.sees("Reply 119")


async def test_the_mouse_switches_sections_selects_and_opens(story, tui):
    async def click(words):
        y, line = next((y, line) for y, line in enumerate(user.text().splitlines()) if words in line)
        await user.pilot.click(offset=(line.index(words) + 1, y))
        await user.idle()

    async with tui() as user:
        await click("Conversations")
        await click("A warning light")
        assert user.screen.listing.rows.item.title == "A warning light"
        await click("A warning light")
        await click("◆ You drive")
        await click("e Correct")
        await user.sees("Correct this fact", "You drive a Honda Jazz")
