"""One game on one card: who may press, and every game's controls."""

import asyncio

import pytest

from bot.engine import MAX_BUTTONS, MAX_ROWS, ReadOptions
from bot.features.party import manage, membership
from bot.features.party.start import MODES
from bot.host.screen import Delivery
from bot.storage.tables import maps, worlds
from bot.storage.tables.guilds import PublicCards
from tests.party.helpers import ask, bring_card, cheat, command, end, gather, latest, set_up, start, win
from tests.support.catalog import CATALOG, read_map
from tests.support.harness import CHANNEL, GUILD, control, controls, fields, upload, words


async def test_the_card_shows_who_is_in_and_who_did_what(harness):
    card, ada, bob = await gather(harness, 2)
    assert fields(card)["Party"] == "m0 and m1"
    card = await bob.press(card, "North")
    assert fields(card)["Last"] == "m1 chose North."
    assert fields(await ada.press(card, "Leave"))["Party"] == "m1"
    refusal = await ada.press(card, "South")
    assert refusal.delivery is Delivery.PRIVATE
    assert "Press Join" in refusal.text


async def test_of_a_hundred_presses_at_once_the_first_counts(harness):
    card, *members = await gather(harness, 100)
    answers = await asyncio.gather(*(member.press(card, "North") for member in members))
    assert {answer.turn_ref.turn for answer in answers} == {1}
    assert fields(await latest(members[0], card))["Last"] == "m0 chose North."


async def test_members_own_games_are_left_alone(harness):
    ada = harness.player("ada")
    await ada.play("explore")
    own = await ada.type("look")
    before = [list(await harness.db.query(f"SELECT * FROM {name}")) for name in ("players", "results")]
    await win(ada, await start(ada, "wumpus", variant="fair"))
    await win(ada, await ada.press(await start(ada, "wumpus", variant="fair", mode="race"), "Play"))
    assert await ada.type("look") == own
    assert before == [list(await harness.db.query(f"SELECT * FROM {name}")) for name in ("players", "results")]
    assert "Wumpus" not in words(await ada.type("saves"))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "about", [game.about for game in CATALOG.games], ids=lambda about: f"{about.name}-{about.mode}"
)
async def test_every_game_is_played_by_its_controls_in_every_mode(harness, about, mode):
    ada = harness.player()
    card = await start(ada, about.name, variant=about.mode, mode=mode)
    if mode == "race" and not about.races:
        assert "cannot be raced" in card.text
        return
    card = await ada.press(card, "Play") if mode == "race" else card
    assert len(card.rows) <= MAX_ROWS
    assert len(card.rows[-1]) <= MAX_BUTTONS
    for button in controls(card):
        if button.enabled and (await ada.press(card, button.label)).turn_ref != card.turn_ref:
            break
    assert (await latest(ada, card)).turn_ref.turn == 1


async def test_a_quest_keeps_its_menu_box_asides_and_undo(harness):
    card, ada, bob = await gather(harness, 2, "quest", map="tutorial", mode="turns")
    aside = await bob.press(card, "Examine lantern")  # free, so it need not be his turn
    assert aside.delivery in (Delivery.REPLACE_PRIVATE, Delivery.PRIVATE)
    assert "lights itself" in words(aside)
    assert (await ada.press(card, "Type")).prompt
    card = await harness.host.type_line(ada.caller, "take lamp", card.turn_ref)
    assert card.shared
    assert fields(card)["Score"] == "5"
    card = await bob.press(await bob.press(card, "Options"), "Undo")
    assert (fields(card)["Score"], fields(card)["Last"]) == ("0", "m1 chose Undo.")
    assert "no turn to take back" in (await ask(ada, card, "undo")).text
    assert "press Leave" in (await ask(ada, card, "quit")).text


async def test_a_won_game_ends_the_party_and_opens_the_review(harness):
    card, ada = await gather(harness, 1, "wumpus", variant="fair")
    assert "when the party is over" in (await ask(ada, card, "review")).text
    card = await win(ada, card)
    assert fields(card)["Result"].startswith("Won")
    assert not control(card, "Join").enabled
    assert (await ada.press(await ada.press(card, "Options"), "Review")).title == "Review"


async def test_turns_go_round_in_order_across_a_restart(harness):
    card, ada, bob, cy = await gather(harness, 3, mode="turns")
    assert "m0’s turn" in (await bob.press(card, "North")).text
    card = await ada.press(card, "North")
    await harness.restart()
    card = await bob.press(card, "South")
    assert fields(card)["Turn"] == "m2"
    assert fields(await cy.press(card, "Leave"))["Turn"] == "m0"
    assert fields(await cy.press(card, "Join"))["Turn"] == "m0"


async def test_an_idle_player_is_skipped_once(harness):
    card, ada, bob, cy, dee = await gather(harness, 4, mode="turns", seconds=30)
    card = await ada.press(card, "North")
    assert "30 more seconds" in (await cy.press(card, "Skip")).text
    harness.now += 30
    answers = await asyncio.gather(cy.press(card, "Skip"), ada.press(card, "Skip"))
    assert [fields(answer)["Turn"] for answer in answers] == ["m2", "m2"]
    card = await cy.press(answers[0], "Skip")
    assert (fields(card)["Turn"], fields(card)["Last"]) == ("m3", "m2 passed.")
    assert "before they can be skipped" in (await bob.press(card, "Skip")).text
    assert fields(await dee.press(card, "South"))["Turn"] == "m0"


async def test_tools_are_private_and_only_leaders_cheat(harness):
    card, ada, bob = await gather(harness, 2, "wumpus")
    panel = await bob.press(card, "Options")
    assert "Cheat" not in [button.label for button in controls(panel)]
    assert (await bob.press(card, "Map")).chart
    assert "Log" in (await bob.press(panel, "Log")).title
    hint = await bob.press(panel, "Hint")
    assert hint.delivery in (Delivery.REPLACE_PRIVATE, Delivery.PRIVATE)
    assert fields(hint)["Hint"].startswith(("/party do move", "/party do shoot"))
    assert "Only the party’s starter" in (await ask(bob, card, "cheat")).text
    for leader in (ada, harness.player("admin", is_admin=True)):
        secrets = await cheat(leader)
        assert secrets.delivery in (Delivery.REPLACE_PRIVATE, Delivery.PRIVATE)
        assert "Pits" in fields(secrets)
    assert "Pits" not in fields(await latest(bob, card))
    await set_up(harness, cheating=False)
    assert "turned off" in (await cheat(ada)).text


async def test_leaders_remove_members_and_end_the_party(harness):
    card, ada, bob, cy = await gather(harness, 3)
    assert "Only the party’s starter" in (await command(bob, manage.end)).text
    assert "Only the party’s starter" in (await command(bob, manage.remove, str(cy.caller.id))).text
    await ada.press(await ada.press(await ada.press(card, "Options"), "Members"), "m1")
    assert "removed" in (await bob.press(card, "Join")).text
    admin = harness.player("admin", is_admin=True)
    await command(admin, manage.remove, str(ada.caller.id))
    assert "Only the party’s starter" in (await command(ada, manage.end)).text
    await end(admin)
    card = await cy.press(card, "North")
    assert (card.turn_ref.turn, fields(card)["Last"]) == (0, "An admin ended the party.")
    assert fields(card)["Result"].startswith("Quit")


async def test_members_repost_the_card_and_others_get_a_way_in(harness):
    _, _, bob = await gather(harness, 2)
    assert (await bring_card(bob)).delivery is Delivery.PUBLIC
    late = harness.player("late")
    copy = await bring_card(late)
    assert copy.delivery is Delivery.PRIVATE
    assert "late" in fields(await late.press(copy, "Join"))["Party"]
    assert "no party in this channel" in (await bring_card(harness.player(channel=5))).text


async def test_a_long_list_of_members_is_paged(harness):
    card, ada, *_ = await gather(harness, 30)
    assert fields(card)["Party"].endswith("m13 and 16 more")
    second = await ada.press(await command(ada, manage.show_members), "Next")
    assert second.text.split() == ["m25", "m26", "m27", "m28", "m29"]


async def test_the_servers_settings_hold(harness):
    ada = harness.player()
    assert "needs a server" in (await start(ada.elsewhere(guild=None))).text
    await set_up(harness, channels=(CHANNEL,), default_maps={"explore": "town"})
    assert "not played in this channel" in (await start(ada.elsewhere(channel=5))).text
    card = await start(ada.elsewhere(channel=5, parent_channel=CHANNEL))
    assert "town" in card.footer
    await set_up(harness, public_cards=PublicCards.NEVER)
    assert "keeps games private" in (await start(ada)).text
    assert "keeps games private" in (await ada.press(card, "Leave")).text
    assert "over" in (await end(ada.elsewhere(channel=5))).title


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"mode": "vote", "minutes": 15}, "to 14 minutes"),
        ({"mode": "vote", "seconds": 0}, "from 2 seconds"),
        ({"mode": "race", "minutes": -1}, "A race lasts"),
        ({"seconds": 30}, "nothing is timed"),
        ({"map": "nowhere"}, "or map called"),
        ({"variant": "siege"}, "has no mode"),
    ],
)
async def test_a_bad_option_is_explained_and_starts_nothing(harness, options, advice):
    assert advice in (await start(harness.player(), **options)).text
    assert not await harness.db.query("SELECT id FROM saves")


async def test_parties_and_members_are_limited(harness, monkeypatch):
    monkeypatch.setattr("bot.features.party.start.MAX_OF_STARTER", 1)
    monkeypatch.setattr("bot.features.party.start.MAX_IN_SERVER", 2)
    monkeypatch.setattr(membership, "MAX_MEMBERS", 2)
    card, ada, bob = await gather(harness, 2)
    assert "has had 2 members" in (await harness.player().press(card, "Join")).text
    assert "You have 1 parties" in (await start(ada)).text
    await start(bob)
    assert "This server has 2" in (await start(harness.player())).text
    await end(ada)
    assert (await start(ada)).shared


async def test_a_long_room_is_read_in_private_and_a_lost_quest_can_be_undone(harness):
    source = f"""
        title = "Den"
        start = "den"
        player = {{ hp = 1, damage = 1 }}
        rooms.den = {{ name = "Den", text = "{"Bones. " * 150}The end.", exits.north = "out" }}
        rooms.out = {{ name = "Air", text = "Free.", exits.south = "den" }}
        monsters.bear = {{ name = "bear", text = "Large.", in = "den", hp = 50, damage = 9 }}
        goal = {{ reach = "out", text = "You are free." }}
    """.encode()
    packed = worlds.pack(read_map(source, "den.toml", ReadOptions()).content, source)
    async with harness.db.transaction() as tx:
        await worlds.put(tx, packed)
        await maps.add(tx, maps.Version(GUILD, "den", 1, packed.hash, "den.toml", "quest", 2, "quest", 0, 0), 1)
    card, ada = await gather(harness, 1, "quest", map="den", mode="vote")
    rest = await ada.press(card, "More")
    assert rest.delivery in (Delivery.REPLACE_PRIVATE, Delivery.PRIVATE)
    assert "The end." in rest.text
    card = await ada.press(card, "Attack")
    assert fields(card)["Result"].startswith("Lost")
    assert fields(await ada.press(card, "Undo"))["HP"] == "1"


async def test_a_party_cannot_be_given_a_draft(harness):
    admin = harness.player(is_admin=True)
    await upload(admin, "hut.txt", "0|Hut|Straw.|1|-1|-1|-1|\n1|Loft|Hay.|-1|-1|0|-1|\n", draft=True)
    assert "or map called" in (await start(admin, map="hut")).text
