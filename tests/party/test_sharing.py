"""One game on one card: who may press, and every game's controls."""

import asyncio

import pytest

from bot.engine.screen import MAX_BUTTONS, MAX_ROWS, Delivery
from bot.formats import Options, read_map
from bot.games import all_games
from bot.host.party import managing, membership, opening
from bot.host.party.cards import PartyCard, Whisper
from bot.storage.tables import maps, worlds
from bot.storage.tables.guilds import PublicCards
from tests.party.helpers import ask, cheat, command, end, gather, latest, set_up, start, win
from tests.support.table import CHANNEL, GUILD, control, controls, fields, upload, words


async def test_the_card_shows_who_is_in_and_who_did_what(table):
    card, ada, bob = await gather(table, 2)
    assert fields(card)["Party"] == "m0 and m1"
    card = await bob.press(card, "North")
    assert fields(card)["Last"] == "m1 chose North."
    assert fields(await ada.press(card, "Leave"))["Party"] == "m1"
    refusal = await ada.press(card, "South")
    assert refusal.delivery is Delivery.PRIVATE
    assert "Press Join" in refusal.text


async def test_of_a_hundred_presses_at_once_the_first_counts(table):
    card, *members = await gather(table, 100)
    answers = await asyncio.gather(*(member.press(card, "North") for member in members))
    assert {answer.ticket.turn for answer in answers} == {1}
    assert fields(await latest(members[0], card))["Last"] == "m0 chose North."


async def test_members_own_games_are_left_alone(table):
    ada = table.player("ada")
    await ada.play("explore")
    own = await ada.type("look")
    before = [list(await table.db.query(f"SELECT * FROM {name}")) for name in ("players", "results")]
    await win(ada, await start(ada, "wumpus", variant="fair"))
    await win(ada, await ada.press(await start(ada, "wumpus", variant="fair", mode="race"), "Play"))
    assert await ada.type("look") == own
    assert before == [list(await table.db.query(f"SELECT * FROM {name}")) for name in ("players", "results")]
    assert "Wumpus" not in words(await ada.type("saves"))


@pytest.mark.parametrize("mode", opening.MODES)
@pytest.mark.parametrize("about", [game.about for game in all_games()], ids=lambda about: f"{about.name}-{about.mode}")
async def test_every_game_is_played_by_its_controls_in_every_mode(table, about, mode):
    ada = table.player()
    card = await start(ada, about.name, variant=about.mode, mode=mode)
    card = await ada.press(card, "Play") if mode == "race" else card
    assert len(card.rows) <= MAX_ROWS
    assert len(card.rows[-1]) <= MAX_BUTTONS
    for button in controls(card):
        if button.enabled and (await ada.press(card, button.label)).ticket != card.ticket:
            break
    assert (await latest(ada, card)).ticket.turn == 1


async def test_a_quest_keeps_its_menu_box_asides_and_undo(table):
    card, ada, bob = await gather(table, 2, "quest", map="tutorial", mode="turns")
    aside = await bob.press(card, "Examine lantern")  # free, so it need not be his turn
    assert isinstance(aside, Whisper)
    assert "lights itself" in words(aside)
    assert (await ada.press(card, "Type")).prompt
    card = await table.host.type_line(ada.visitor, "take lamp", card.ticket)
    assert isinstance(card, PartyCard)
    assert fields(card)["Score"] == "5"
    card = await bob.press(await bob.press(card, "Options"), "Undo")
    assert (fields(card)["Score"], fields(card)["Last"]) == ("0", "m1 chose Undo.")
    assert "no turn to take back" in (await ask(ada, card, "undo")).text
    assert "press Leave" in (await ask(ada, card, "quit")).text


async def test_a_won_game_ends_the_party_and_opens_the_review(table):
    card, ada = await gather(table, 1, "wumpus", variant="fair")
    assert "when the party is over" in (await ask(ada, card, "review")).text
    card = await win(ada, card)
    assert fields(card)["Result"].startswith("Won")
    assert not control(card, "Join").enabled
    assert (await ada.press(await ada.press(card, "Options"), "Review")).title == "Review"


async def test_turns_go_round_in_order_across_a_restart(table):
    card, ada, bob, cy = await gather(table, 3, mode="turns")
    assert "m0’s turn" in (await bob.press(card, "North")).text
    card = await ada.press(card, "North")
    await table.restart()
    card = await bob.press(card, "South")
    assert fields(card)["Turn"] == "m2"
    assert fields(await cy.press(card, "Leave"))["Turn"] == "m0"
    assert fields(await cy.press(card, "Join"))["Turn"] == "m0"


async def test_an_idle_player_is_skipped_once(table):
    card, ada, bob, cy, dee = await gather(table, 4, mode="turns", seconds=30)
    card = await ada.press(card, "North")
    assert "30 more seconds" in (await cy.press(card, "Skip")).text
    table.now += 30
    answers = await asyncio.gather(cy.press(card, "Skip"), ada.press(card, "Skip"))
    assert [fields(answer)["Turn"] for answer in answers] == ["m2", "m2"]
    card = await cy.press(answers[0], "Skip")
    assert (fields(card)["Turn"], fields(card)["Last"]) == ("m3", "m2 passed.")
    assert "before they can be skipped" in (await bob.press(card, "Skip")).text
    assert fields(await dee.press(card, "South"))["Turn"] == "m0"


async def test_tools_are_private_and_only_leaders_cheat(table):
    card, ada, bob = await gather(table, 2, "wumpus")
    panel = await bob.press(card, "Options")
    assert "Cheat" not in [button.label for button in controls(panel)]
    assert (await bob.press(card, "Map")).chart
    assert "Log" in (await bob.press(panel, "Log")).title
    hint = await bob.press(panel, "Hint")
    assert isinstance(hint, Whisper)
    assert fields(hint)["Hint"].split()[0] in ("move", "shoot")
    assert "Only the party’s starter" in (await ask(bob, card, "cheat")).text
    for leader in (ada, table.player("admin", manages=True)):
        secrets = await cheat(leader)
        assert isinstance(secrets, Whisper)
        assert "Pits" in fields(secrets)
    assert "Pits" not in fields(await latest(bob, card))
    await set_up(table, cheating=False)
    assert "turned off" in (await cheat(ada)).text


async def test_leaders_remove_members_and_end_the_party(table):
    card, ada, bob, cy = await gather(table, 3)
    assert "Only the party’s starter" in (await command(bob, managing.end)).text
    assert "Only the party’s starter" in (await command(bob, managing.remove, str(cy.visitor.id))).text
    await ada.press(await ada.press(await ada.press(card, "Options"), "Members"), "m1")
    assert "removed" in (await bob.press(card, "Join")).text
    admin = table.player("admin", manages=True)
    await command(admin, managing.remove, str(ada.visitor.id))
    assert "Only the party’s starter" in (await command(ada, managing.end)).text
    await end(admin)
    card = await cy.press(card, "North")
    assert (card.ticket.turn, fields(card)["Last"]) == (0, "An admin ended the party.")
    assert fields(card)["Result"].startswith("Quit")


async def test_members_repost_the_card_and_others_get_a_way_in(table):
    _, _, bob = await gather(table, 2)
    assert (await command(bob, managing.repost)).delivery is Delivery.PUBLIC
    late = table.player("late")
    copy = await command(late, managing.repost)
    assert copy.delivery is Delivery.PRIVATE
    assert "late" in fields(await late.press(copy, "Join"))["Party"]
    assert "no party in this channel" in (await command(bob.elsewhere(channel=5), managing.repost)).text


async def test_a_long_list_of_members_is_paged(table):
    card, ada, *_ = await gather(table, 30)
    assert fields(card)["Party"].endswith("m13 and 16 more")
    second = await ada.press(await command(ada, managing.show_members), "Next")
    assert second.text.split() == ["m25", "m26", "m27", "m28", "m29"]


async def test_the_servers_settings_hold(table):
    ada = table.player()
    assert "needs a server" in (await start(ada.elsewhere(guild=None))).text
    await set_up(table, channels=(CHANNEL,), default_maps={"explore": "town"})
    assert "not played in this channel" in (await start(ada.elsewhere(channel=5))).text
    card = await start(ada.elsewhere(channel=5, parent_channel=CHANNEL))
    assert "town" in card.footer
    await set_up(table, public_cards=PublicCards.NEVER)
    assert "keeps games private" in (await start(ada)).text
    assert "keeps games private" in (await ada.press(card, "Leave")).text
    assert "over" in (await end(ada.elsewhere(channel=5))).title


@pytest.mark.parametrize(
    ("plan", "advice"),
    [
        ({"mode": "vote", "minutes": 15}, "to 14 minutes"),
        ({"mode": "vote", "seconds": 0}, "from 2 seconds"),
        ({"mode": "race", "minutes": -1}, "A race lasts"),
        ({"seconds": 30}, "nothing is timed"),
        ({"map": "nowhere"}, "no map called"),
        ({"variant": "siege"}, "has no mode"),
    ],
)
async def test_a_bad_option_is_explained_and_starts_nothing(table, plan, advice):
    assert advice in (await start(table.player(), **plan)).text
    assert not await table.db.query("SELECT id FROM saves")


async def test_parties_and_members_are_limited(table, monkeypatch):
    monkeypatch.setattr(opening, "MAX_OF_STARTER", 1)
    monkeypatch.setattr(opening, "MAX_IN_SERVER", 2)
    monkeypatch.setattr(membership, "MAX_MEMBERS", 2)
    card, ada, bob = await gather(table, 2)
    assert "has had 2 members" in (await table.player().press(card, "Join")).text
    assert "You have 1 parties" in (await start(ada)).text
    await start(bob)
    assert "This server has 2" in (await start(table.player())).text
    await end(ada)
    assert isinstance(await start(ada), PartyCard)


async def test_a_long_room_is_read_in_private_and_a_lost_quest_can_be_undone(table):
    source = f"""
        title = "Den"
        start = "den"
        player = {{ hp = 1, damage = 1 }}
        rooms.den = {{ name = "Den", text = "{"Bones. " * 400}The end.", exits.north = "out" }}
        rooms.out = {{ name = "Air", text = "Free.", exits.south = "den" }}
        monsters.bear = {{ name = "bear", text = "Large.", in = "den", hp = 50, damage = 9 }}
        goal = {{ reach = "out", text = "You are free." }}
    """.encode()
    packed = worlds.pack(read_map(source, "den.toml", Options()).world, source)
    async with table.db.transaction() as tx:
        await worlds.put(tx, packed)
        await maps.add(tx, maps.Version(GUILD, "den", 1, packed.hash, "den.toml", "quest", 2, "quest", 0, 0), 1)
    card, ada = await gather(table, 1, "quest", map="den", mode="vote")
    rest = await ada.press(card, "More")
    assert isinstance(rest, Whisper)
    assert "The end." in rest.text
    card = await ada.press(card, "Attack")
    assert fields(card)["Result"].startswith("Lost")
    assert fields(await ada.press(card, "Undo"))["HP"] == "1"


async def test_a_party_cannot_be_given_a_draft(table):
    admin = table.player(manages=True)
    await upload(admin, "hut.txt", "0|Hut|Straw.|1|-1|-1|-1|\n1|Loft|Hay.|-1|-1|0|-1|\n", draft=True)
    assert "no map called" in (await start(admin, map="hut")).text
