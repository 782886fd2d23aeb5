"""The daily siege, seasons, and a month of daily posts."""

from datetime import UTC, datetime
from itertools import pairwise
from random import Random

import pytest

from bot.features.daily import entering
from bot.host.session import load_session
from bot.storage.tables import saves
from tests.settings.test_daily_post import FakeOutbox, choose
from tests.support.guilds import DAY, board, set_zone, win
from tests.support.harness import CHANNEL, control, controls, fields, upload, words
from tests.support.siege_players import GoodPlayer, random_player
from tests.support.stories import COTTAGE


async def siege(player):
    return await player.run(lambda request: entering.play(request, game="pvz"))


async def session_of(player, card):
    return await load_session(
        player.harness.app.services.contents, await saves.find(player.harness.db, card.turn_ref.save)
    )


async def fight(player, strategy):
    card = await siege(player)
    while "Result" not in fields(card):
        session = await session_of(player, card)
        card = await player.type(str(strategy(session.content, session.state)))
    return card


async def wander(player, chance, care):
    """Today's hunt, played by the coach's advice but for a slip now and then."""
    card = await player.type("daily")
    while "Result" not in fields(card):
        session = await session_of(player, card)
        hint = session.game.hint(session.content, session.state, await session.history(player.harness.db), False)
        moves = [it.action for it in session.game.options(session.content, session.state) if it.action.verb == "move"]
        card = await player.type(str(hint.action if chance.random() < care else chance.choice(moves)))
    return card


async def test_everyone_has_the_same_siege_once_beside_the_hunt(harness):
    await harness.restart(flood_burst=1000)
    ada, bob = harness.player("ada"), harness.player("bob")
    await win(ada, "daily")
    good, poor = await fight(ada, GoodPlayer()), await fight(bob, random_player())
    assert "The Mayor was" in fields(poor)["Result"]
    assert (fields(good)["Class"], fields(good)["Place"]) == (fields(poor)["Class"], "1 of 1")
    assert (await bob.press(poor, "Leaderboard")).text.startswith("#1 ada")
    assert (await siege(bob)).turn_ref == poor.turn_ref
    share = await ada.press(good, "Share")
    assert share.text[0] in "🟩🟨🟥"
    assert control(share, "Play").action.verb == "daily.siege"
    assert await board(ada, "daily") == ["#1 ada: 1 win"]
    assert await board(ada, "streaks") == ["#1 ada: 1 day"]


async def test_a_paused_siege_is_shared_as_under_way_and_a_deleted_one_counts_as_played(harness):
    ada = harness.player("ada")
    await siege(ada)
    assert (await ada.type("hint")).notice == "This game has no hints."
    assert (await ada.press(await ada.type("quit"), "Share")).text == "⏸️\n0 zombies · under way"
    await ada.press(await ada.press(await ada.type("saves"), "saves.ask"), "Confirm")
    assert fields(await ada.type("menu"))["Today"].endswith("Daily siege: played")


async def test_a_week_of_sieges_differ(harness):
    ada, runs = harness.player(), set()
    for _day in range(7):
        session = await session_of(ada, await siege(ada))
        runs.add((session.save.map_name, session.state.plant.kind))
        harness.now += DAY
    assert len(runs) == 7


async def test_a_shoot_button_asks_first_in_the_daily_alone(harness):
    ada = harness.player()
    asked = await ada.press(await ada.type("daily"), "Shoot ")
    assert (fields(asked)["Arrows"][0], "one attempt" in asked.notice) == ("5", True)
    assert fields(await ada.press(asked, "Confirm")).get("Arrows", "4")[0] == "4"
    assert fields(await ada.press(await ada.play("wumpus", seed=1), "Shoot "))["Arrows"][0] == "4"


async def test_a_season_begins_at_the_servers_own_midnight(harness):
    await set_zone(harness, "Asia/Tokyo")
    harness.now = datetime(2026, 3, 31, 16, tzinfo=UTC).timestamp()  # 1 April there
    await win(ada := harness.player("ada"))
    harness.now += DAY
    assert await board(ada, "wumpus", "month") == ["#1 ada: 1 win"]


async def test_a_story_can_be_the_clubs_pick(harness):
    admin, member = harness.player(is_admin=True), harness.player()
    await upload(admin, "cottage.z5", COTTAGE)
    page = await admin.press(await admin.type("stories"), "stories.show")
    announced = await admin.press(await admin.press(page, "Feature it"), "Feature it")
    assert [button.label for button in controls(announced)] == ["Play", "Play together"]
    harness.now += 20 * DAY
    first = await member.press(await member.type("menu"), "Featured")
    assert (await member.press(announced, "Play")).turn_ref == first.turn_ref


async def play_a_month(harness):
    """Eight members, from one who never slips or misses a day to one who seldom comes."""
    harness.now = datetime(2027, 1, 1, 0, 1, tzinfo=UTC).timestamp()
    await choose(harness, CHANNEL)
    habits = {"ada": (1, 1), "bo": (1, 0.8), "cy": (0.5, 1), "di": (0.9, 0.9)}
    habits |= {"ed": (0.7, 0.7), "flo": (0.5, 0.85), "gus": (0.3, 0.6), "hal": (0.15, 0.9)}
    members, outbox, chance, badge_days = {name: harness.player(name) for name in habits}, FakeOutbox(), Random(1), []
    for day in range(1, 34):
        await outbox.check(harness)
        for name, (comes, care) in habits.items():
            if chance.random() < comes and "New badge" in words(await wander(members[name], chance, care)):
                badge_days += [day] if name == "ada" else []
            if chance.random() < comes / 5:
                await fight(members[name], GoodPlayer(explores_until=chance.randrange(9)))
        harness.now += DAY
    return [screen for _channel, screen in outbox.posts], badge_days


@pytest.mark.slow
async def test_a_month_of_posts_is_worth_reading(harness):
    await harness.restart(flood_burst=100_000)
    posts, badge_days = await play_a_month(harness)
    assert len({post.text.partition("\n")[0] for post in posts}) >= 20
    assert "January 2027 was won by" in fields(posts[31])["Season"]
    assert any("Streaks that need a win today" in fields(post) for post in posts)
    assert len({fields(post)["This week’s twist"] for post in posts}) == 5
    assert max(later - day for day, later in pairwise(badge_days)) <= 5
