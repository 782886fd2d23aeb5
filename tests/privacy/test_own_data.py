"""Taking a copy of one's data, and deleting it."""

import json

import pytest

from bot.features.privacy.delete import ask_to_delete
from bot.features.privacy.export import export
from tests.party.helpers import gather
from tests.support.guilds import DAY, count, schema, win_hunt
from tests.support.harness import fields, upload, words

# A new table goes here only if nothing in it is about a person. Otherwise bot/storage/tables/privacy.py must handle it.
IMPERSONAL = {
    "daily_attempts", "daily_posts", "deletions", "erasures", "guilds", "installation", "map_versions", "maps",
    "race_marks", "worlds",
}  # fmt: skip
NAME = "Zebediah Quillfeather"


async def rows_about(harness, player):
    """By table, every row with the player's id or name in any column."""
    found = {}
    for name in schema():
        rows = [repr(tuple(row)) for row in await harness.db.query(f"SELECT * FROM {name}")]
        if theirs := [row for row in rows if str(player.caller.id) in row or "Quillfeather" in row]:
            found[name] = theirs
    return found


async def ask_for_export(player, part=1, after=60):
    player.harness.now += after
    return await player.run(lambda request: export(request, part))


async def exported(player):
    return json.loads((await ask_for_export(player)).download.content)


async def delete(player):
    return await player.press(await player.run(ask_to_delete), "Confirm")


async def test_export_and_delete_cover_every_table(harness, live_a_little):
    zeb, friend = harness.player(NAME), harness.player("Friend Ottoline")
    await live_a_little(zeb, friend)
    for name in IMPERSONAL:
        assert not {"player_id", "actor_id"} & set(schema()[name])
    stored, copy = await rows_about(harness, zeb), await exported(zeb)
    assert stored.keys() == schema().keys() - IMPERSONAL, "give the player a row in the new table, in `live_a_little`"
    for name, rows in stored.items():
        assert len(copy[name]) >= len(rows), name
        if name != "parties":  # the rest of a party's row is the group's
            assert set(schema()[name]) - {"state_before", "state_format", "previous_state"} <= copy[name][0].keys(), (
                name
            )
    assert str(friend.caller.id) not in json.dumps(copy)
    assert "Ottoline" not in json.dumps(copy)

    friends = await exported(friend)
    assert (await delete(zeb)).title == "Your data is deleted"
    assert await rows_about(harness, zeb) == {}
    assert (await ask_for_export(zeb)).text == "Nothing is stored about you."
    assert (await exported(friend))["turns"] == friends["turns"]


async def test_ids_are_exported_as_strings(harness, live_a_little):
    zeb = harness.player(NAME)
    await live_a_little(zeb, harness.player())
    numbers = []
    copy = json.loads((await ask_for_export(zeb)).download.content, parse_int=lambda text: numbers.append(int(text)))
    assert copy["player_id"] == copy["players"][0]["id"] == str(zeb.caller.id)
    assert max(numbers) < 2**53


async def test_an_export_gives_away_no_game_that_anyone_can_still_play(harness, live_a_little):
    zeb = harness.player(NAME)
    await live_a_little(zeb, harness.player())  # a daily hunt won, and a race
    await zeb.play("wumpus")
    await zeb.play("wumpus", new=True)
    await zeb.type("quit")
    await zeb.play("quest", map="tutorial")
    await zeb.type("n")
    harness.now += 3 * DAY
    content = (await ask_for_export(zeb)).download.content
    saves = json.loads(content)["saves"]
    assert {save["status"] for save in saves} == {"playing", "quit", "won"}
    assert [save["state"] for save in saves] == [None] * len(saves)
    assert b"secret-" not in content
    assert b"daily-" not in content
    assert "100" in [save["figures"].get("Oil") for save in saves]


async def test_a_finished_game_is_exported_whole(harness):
    zeb = harness.player(NAME)
    await zeb.play("wumpus", mode="fair")
    await win_hunt(zeb)
    [(state,)] = await harness.db.query("SELECT state FROM saves")
    copy = await exported(zeb)
    assert copy["saves"][0]["state"] == json.loads(state)
    assert len(copy["turns"]) == copy["saves"][0]["turn"] + 1


async def test_a_damaged_save_is_exported_and_deleted_like_any_other(harness):
    zeb = harness.player(NAME)
    await zeb.play("wumpus")
    async with harness.db.transaction() as tx:
        await tx.query("UPDATE saves SET state = '{\"dice\": \"secret-', status = 'odd'")
    assert (await exported(zeb))["saves"][0]["state"] is None
    await delete(zeb)
    assert await count(harness, "saves") == 0


async def test_a_large_export_comes_in_parts_that_miss_nothing(harness, monkeypatch):
    monkeypatch.setattr("bot.features.privacy.tables.privacy.TURNS_PER_PAGE", 7)
    monkeypatch.setattr("bot.features.privacy.export.PART_BYTES", 2000)
    zeb = harness.player(NAME)
    await zeb.play("explore")
    for direction in "ns" * 15:
        await zeb.type(direction)
    parts = []
    while not parts or parts[-1]["more_parts"]:
        answer = await ask_for_export(zeb, len(parts) + 1)
        assert len(answer.download.content) < 3000
        parts.append(json.loads(answer.download.content))
        assert (f"part:{len(parts) + 1}" in answer.text) is parts[-1]["more_parts"]
    assert len(parts) > 2
    assert [turn["number"] for part in parts for turn in part.get("turns", ())] == list(range(31))
    assert f"has {len(parts)} parts" in (await ask_for_export(zeb, 99)).text


async def test_exports_are_limited_for_each_player(harness):
    zeb = harness.player()
    answers = [await ask_for_export(zeb, after=0) for _ in range(6)]
    assert [bool(answer.download) for answer in answers] == [True] * 5 + [False]
    assert "Try again in a minute" in answers[-1].text
    assert (await ask_for_export(harness.player(), after=0)).download
    harness.now += 60
    assert (await ask_for_export(zeb, after=0)).download


async def test_nothing_goes_until_it_is_confirmed(harness):
    zeb = harness.player(NAME)
    await zeb.play("explore")
    assert (await zeb.press(await zeb.run(ask_to_delete), "Cancel")).title == "Nothing was deleted"
    assert "Location" in fields(await zeb.type("look"))


async def test_boards_and_parties_go_on_without_someone_who_was_deleted(harness, live_a_little):
    zeb, friend = harness.player(NAME), harness.player()
    party = await live_a_little(zeb, friend)
    admin, moderation = friend.elsewhere(is_admin=True), harness.app.moderation
    await admin.press(await admin.run(moderation.show_list), "Struck")
    assert NAME in words(await friend.type("leaderboard"))
    await delete(zeb)
    assert NAME not in words(await friend.type("leaderboard"))
    nobodys = await harness.db.query("SELECT action, request FROM turns WHERE actor_id IS NULL ORDER BY number")
    assert [tuple(row) for row in nobodys] == [("start", 0), ("", 0)]
    after = await friend.press(party, "West")
    assert after.turn_ref.turn == party.turn_ref.turn + 1
    assert NAME not in words(after)


@pytest.mark.parametrize(("wait", "second_attempt"), [(0, False), (DAY, True)])
async def test_deleting_gives_no_second_daily_attempt(harness, wait, second_attempt):
    zeb = harness.player(NAME)
    card = await zeb.type("daily")
    await delete(zeb)
    assert (await zeb.press(card, "South")).title == "That game has been deleted"
    harness.now += wait
    assert ("Oil" in fields(await zeb.type("daily"))) is second_attempt


async def test_both_commands_in_discord(server):
    zeb = server.member(NAME)
    await zeb.slash("play", game="explore")
    answer = await zeb.slash("privacy export")
    assert answer.private
    assert json.loads(await answer.files["lamplighter-export.json"].read())["saves"][0]["name"] == NAME
    asking = await zeb.slash("privacy delete")
    assert asking.private
    assert "Nothing was deleted" in (await zeb.press(asking, "Cancel")).text
    asking = await zeb.slash("privacy delete")
    await server.restart()
    assert "Your data is deleted" in (await zeb.press(asking, "Confirm")).text
    assert "no game open" in (await zeb.slash("look")).text


async def test_answers_typed_in_a_party_are_deleted_with_their_writer(harness):
    quiz = """title = "Quiz"
start = "desk"
rooms.desk = { text = "A desk." }
riddles.pet = { in = "desk", question = "Which pet?", answer = "cat" }
goal = { needs = "pet" }
"""
    await upload(harness.player(is_admin=True), "quiz.toml", quiz)
    _, _, zeb = await gather(harness, 2, "quest", map="quiz")
    await zeb.type("answer wombat")
    stored = "SELECT count(*) FROM turns WHERE action || events LIKE '%wombat%'"
    assert (await harness.db.query(stored))[0][0] == 1
    await delete(zeb)
    assert (await harness.db.query(stored))[0][0] == 0
