"""Profiles and badges."""

from bot.features.profile import awards, page
from bot.features.profile.tables import badges
from tests.party import helpers as party
from tests.support.catalog import CATALOG
from tests.support.guilds import DAY, win, win_hunt
from tests.support.harness import fields, words


def announced(screen):
    return "".join(value for name, value in fields(screen).items() if name.startswith("New badge"))


async def owned(player):
    return (await badges.owned(player.harness.db, [player.caller.id]))[player.caller.id]


async def profile_of(viewer, player):
    return await viewer.run(lambda request: page.show(request, player.caller.id, player.caller.name))


def test_there_are_dozens_of_badges_with_names_of_their_own():
    every = awards.every_badge(CATALOG).values()
    assert 28 <= len(every) == len({badge.title for badge in every}) <= 50


async def test_a_badge_is_announced_once_on_the_card_that_earns_it(harness):
    ada = harness.player()
    assert "A Roar and a Thud" in announced(await win(ada))
    await harness.restart()
    assert "A Roar and a Thud" not in announced(await win(ada))
    shown = fields(await ada.type("profile"))
    assert "A Roar and a Thud" in shown["Badges"]
    assert shown["Hunt the Wumpus: fair caves"].startswith("2 played, 2 won\nBest on cavern")
    assert "A Roar and a Thud (earned)" in fields(await ada.press(await ada.type("profile"), "All badges"))


async def test_an_aided_game_earns_none(harness):
    ada = harness.player()
    await win(ada, seed=1)
    for aid in ("hint", "cheat"):
        await ada.play("wumpus", mode="fair")
        await ada.type(aid)
        assert not announced(await win_hunt(ada))
    assert not await owned(ada)


async def test_results_from_before_badges_count(harness):
    ada = harness.player()
    await win(ada)
    earned = await owned(ada)
    async with harness.db.transaction() as tx:
        await tx.run_script("DELETE FROM badges;\nUPDATE players SET badges_checked = 0;\n")
    await profile_of(harness.player(), ada)
    assert await owned(ada) == earned


async def test_a_week_of_dailies_earns_the_streak_badge(harness):
    ada, cards = harness.player(), []
    for _ in range(7):
        cards.append(await win(ada, "daily"))
        harness.now += DAY
    assert ["Seven Lamps" in announced(card) for card in cards] == [False] * 6 + [True]


async def test_a_party_win_counts_for_every_member(harness):
    card, ada, bob = await party.gather(harness, 2, "wumpus", variant="fair")
    assert "Many Hands" in announced(await party.win(ada, card))
    assert {"party.won", "wumpus.win"} <= await owned(bob)
    assert "1 party game, 1 won" in words(await bob.type("profile"))


async def test_a_hidden_profile_is_for_its_owner_alone(harness):
    ada, bob = harness.player("ada"), harness.player("bob")
    await win(ada)
    assert "1 won" in words(await profile_of(bob, ada))
    own = await ada.press(await ada.type("profile"), "Hide my profile")
    assert "1 won" in words(own)
    assert (await profile_of(bob, ada)).text == "ada keeps their profile private."
    await ada.press(own, "Show my profile")
    assert "1 won" in words(await profile_of(bob, ada))
