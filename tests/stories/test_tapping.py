"""Things, nudges, controls and the map of a parser story."""

import pytest

from bot.engine import Action, Menu, Style, paged, unstyled
from bot.features.play import suggestions
from bot.games.story.layout import lay_out
from bot.interpreters.turns import Output, Wants
from bot.pictures.alt_text import describe
from tests.party import helpers as party
from tests.support.harness import controls, fields, upload
from tests.support.stories import HARBOUR


@pytest.fixture
async def ada(admin, member):
    await upload(admin, "harbour.z5", HARBOUR)
    await member.play(map="harbour")
    return member


async def typed(player, lines):
    for line in lines.split(", "):
        card = await player.type(line)
    return card


def labels(card):
    return [button.label for button in controls(card)]


def things(card):
    return [
        it.label for row in card.rows if isinstance(row, Menu) and row.placeholder == "Things" for it in row.options
    ]


async def test_the_puzzle_can_be_solved_by_taps_alone(harness, ada):
    card = await ada.press(await ada.type("/look"), "Things")
    assert things(card) == ["Iron gate", "Sailor", "Brass torch", "Wooden crate", "Lever"]
    picked = await ada.press(card, "Wooden crate")
    assert (picked.turn_ref.turn, labels(picked)[0]) == (0, "Examine wooden crate")
    card = await ada.press(picked, "Open wooden crate")
    await harness.restart()
    for label in (
        "Small key",
        "Take small key",
        "Iron gate",
        "Unlock iron gate with…",
        "Unlock iron gate with small key",
    ):
        card = await ada.press(card, label)
    card = await ada.press(card, "North")
    assert (card.title, things(card)[-1]) == ("Yard", "Small key")
    assert not things(await ada.press(await ada.press(card, "Other…"), "Hide things"))


async def test_verbs_come_in_one_order_and_taught_ones_join_them(ada):
    card = await ada.type("/things")
    gate, lever = [[it.split()[0] for it in labels(await ada.press(card, name))] for name in ("Iron gate", "Lever")]
    assert gate == lever
    assert "Polish" in gate
    assert "Climb" not in gate
    assert "Row" in labels(await ada.press(await ada.type("row"), "Other…"))


async def test_do_suggests_the_same_things_and_nothing_unread(harness, ada):
    async def offered(text):
        return [it.value for it in await harness.host.suggest(ada.caller, lambda it: suggestions.commands(it, text))]

    assert await offered("take ") == [f"take {it.lower()}" for it in things(await ada.type("/things"))]
    assert await offered("unlock gate with tor") == ["unlock gate with torch"]
    assert await offered("take pe") == await offered("take her") == []


async def test_things_work_in_a_party(harness, ada):
    card, one, other = await party.gather(harness, 2, "story", map="harbour")
    card = await one.press(card, "Things")
    assert card.public
    picked = await other.press(card, "Brass torch")
    card = await other.press(picked, "Take brass torch")
    assert (picked.public, card.text, things(card)[-1]) == (False, "Got it.", "Brass torch")


async def test_a_hint_names_things_and_then_commands_but_none_that_kills(ada):
    await typed(ada, "open crate, take key")
    nudge = await ada.type("/hint")
    assert fields(nudge)["Try"].split("\n") == ["brass torch", "iron gate", "small key"]
    assert "not the author’s advice" in fields(nudge)["Why"]
    assert "east, west or down" in fields(nudge)["Why"]
    told = await ada.press(nudge, "Tell me")
    assert fields(told)["Hint"].split("\n") == ["unlock iron gate with small key", "take brass torch"]
    assert (told.turn_ref.turn, told.text, "unranked" in told.footer) == (2, "Got it.", False)
    assert (await ada.press(told, "Unlock")).text == "Click."
    assert "Nothing here seems" in fields(await typed(ada, "row, /hint"))["Hint"]


async def test_buttons_fit_what_the_story_asks(ada):
    menu = await ada.type("chat")
    assert labels(menu)[:2] == ["1. about tides", "2. about rum"]
    assert (await ada.press(menu, "2")).text == "He nods at 2."
    assert (await ada.press(await ada.type("pause"), "Enter")).text == "On we go."
    assert "Red\n▶ Blue\n" in unstyled((await ada.press(await ada.type("flags"), "↓")).text).replace("  ▶", "▶")
    form = await typed(ada, "enter, sign, Edith")
    assert form.text == "Name: Edith"
    card = await ada.press(form, "Enter")
    assert "Northeast" not in labels(card)  # which this story does not know
    assert labels(await typed(ada, "pull lever, look"))[:2] == ["Restart", "Restore"]
    assert "North" in labels(await ada.type("restart"))


async def test_later_habits_work_where_a_story_lacks_them(ada):
    assert (await ada.type("x torch?")).text == "It is dented."
    assert (await typed(ada, "z, g")).text == "Time passes."
    assert (await typed(ada, "e, undo")).title == "Quay"


async def test_the_map_tells_rooms_apart_and_claims_one_way_only_when_it_knows(ada):
    chart = (await typed(ada, "down, up, take torch, light torch, down, up, e, e, w, w, w, /map")).chart
    assert [room.name for room in chart.world.rooms] == ["Quay", "Cellar", "Lane", "Lane", "Pit"]
    assert "one way" not in describe(chart)
    words = describe((await typed(ada, "e, row, /map")).chart)
    assert "west to Pit (one way)" in words
    assert "a way to Boat" in words


async def test_picking_a_room_walks_there_and_stops_in_the_dark(ada):
    card = await ada.press(await typed(ada, "down, up, e, e, /map"), "Darkness")
    assert (card.title, card.happened, card.turn_ref.turn) == ("Darkness", ("> west, west, down",), 5)
    card = await ada.press(await ada.type("/map"), "Quay")
    assert card.title == "Quay"


async def test_a_save_has_a_name(ada):
    await typed(ada, "save before the lever, e, save, e")
    card = await ada.type("restore Before the lever")
    assert (card.title, "before the lever" in labels(card)) == ("Quay", True)
    assert "no such save" in (await ada.type("restore elsewhere")).notice


async def test_a_save_can_be_restored_by_tapping_and_its_name_may_have_punctuation(ada):
    await ada.type("save ch. 1, quay")
    others = await ada.press(await ada.type("e"), "Other…")
    card = await ada.press(others, "Restore")
    assert (card.title, "ch. 1, quay" in labels(card)) == ("Quay", True)


async def test_play_on_a_storys_page_resumes_a_game_that_was_quit(harness, ada):
    await typed(ada, "e, /quit")
    page = await harness.host.press(ada.caller, Action("stories.show", "harbour"), None)
    assert (await ada.press(page, "Play")).title == "Lane"


async def test_an_ink_story_has_named_saves(member):
    first = await member.play("story")
    assert (await member.press(first, "Save as…")).prompt.verb == "save"
    await typed(member, "save the start, 1")
    await member.play("story", new=True)
    await member.type("1")
    restored = await member.press(await member.type("/look"), "Restore")
    assert (restored.text, "the start" in labels(restored)) == (first.text, True)


@pytest.mark.parametrize(
    ("panel", "text", "place", "status"),
    [
        (["Year: 2001 Place: Front Lawn"], "", "Front Lawn", "Year: 2001"),
        (["3 minutes left"], "", "Hall", "3 minutes left"),
        (["Early evening    Room 101"], "Room 101\nRats.", "Room 101", "Early evening"),
        (["   T  I  T  L  E"], "", "", ""),
    ],
)
def test_a_place_is_told_from_the_rest_of_a_status_line(panel, text, place, status):
    layout = lay_out(Output(panel=panel, spans=[(Style.PLAIN, text)], wants=Wants.LINE), "Hall")
    assert (layout.place, layout.status) == (place, status)


def test_pages_break_between_paragraphs():
    paragraph = "Some words go here. " * 10 + "The end."
    assert all(page.endswith("The end.") for page in paged("\n\n".join([paragraph] * 20), 700))
