"""Write the current format's fixture: a database with every kind of row, and one of every kind of control."""

import asyncio
import json

from msgspec.structs import replace

from bot.discord_ui.render.controls import Controls, modal_of, read_control
from bot.engine import Action
from bot.features.daily import entering
from bot.features.party import evening
from bot.features.preferences import language
from bot.features.privacy.delete import ask_to_delete
from bot.features.privacy.tables import erasures
from bot.features.settings import server
from bot.storage import migrate
from tests.party import helpers as party
from tests.party.helpers import gather
from tests.released.fixtures import FOLDER, opened, press, turns_stored
from tests.support.catalog import CATALOG
from tests.support.guilds import win
from tests.support.harness import CHANNEL, Harness, controls, fields, upload
from tests.support.quests import QUIZ
from tests.support.stories import COTTAGE

HUT = "0|Hut|Straw.|1|-1|-1|-1|\n1|Loft|Hay.|-1|-1|0|-1|\n"


async def follow_hints(player, card, steps):
    for _ in range(steps):
        if "Result" not in fields(card):
            await player.type("hint confirm")
            hint = fields(await player.type("hint confirm"))["Hint"]
            card = await player.type(hint.removeprefix("/do "))
    return card


async def solo_screens(harness):
    for game, mode in CATALOG.by_key:
        for length in (0, 4, 12, 300):
            player = harness.player(f"{game} {length}")
            card = await player.play(game, mode=mode, seed=length, map="tutorial" if game == "quest" else None)
            if game in ("wumpus", "quest") and mode != "original":  # which has no hints
                card = await follow_hints(player, card, length)
            for turn in range(length * (game in ("pvz", "explore", "story"))):
                moves = [each for each in controls(replace(card, rows=card.rows[:-1])) if each.enabled]
                if "Result" not in fields(card) and turn < 60:
                    card = await player.press(card, str(moves[-1 - turn % len(moves) * (game == "explore")].action))
            yield player, card
    quitter = harness.player("quitter")
    await quitter.play("wumpus", public=True)
    yield quitter, await quitter.type("quit")
    hunter = harness.player("hunter")
    yield hunter, await follow_hints(hunter, await hunter.type("daily"), 30)
    yield quitter, await quitter.type("daily")


async def server_screens(harness):
    admin = harness.player("admin", is_admin=True)
    for draft in (False, False, True):
        yield admin, await upload(admin, "hut.txt", HUT, draft=draft)
    await admin.play("explore", map="hut")
    await upload(admin, "hall.txt", HUT.replace("Straw.", "A long story. " * 300))
    yield admin, await admin.play("explore", map="hall")
    for action in (f"settings.daily {CHANNEL}", "settings.role 5", "plain.set on"):
        await harness.host.press(admin.caller, Action.parse(action), None)
    for line in ("menu", "help", "saves", "maps", "leaderboard"):
        yield admin, await admin.type(line)
    yield admin, await admin.run(server.show)
    yield admin, await admin.run(ask_to_delete)
    for mode in ("anyone", "turns", "vote", "race"):
        card, starter, *_ = await gather(harness, 3, mode=mode)
        answer = await starter.press(card, "Play" if mode == "race" else "North")
        yield starter, answer
        yield starter, await harness.host.press(starter.caller, Action("look"), card.turn_ref)


async def community_screens(harness):
    admin, hunter = harness.player("admin", is_admin=True), harness.player("cazadora", locale="es-ES")
    ended = await win(hunter, "daily")
    yield hunter, ended
    yield hunter, await hunter.press(ended, "daily.remind")
    yield hunter, await hunter.type("profile")
    yield hunter, await hunter.run(lambda request: language.choose(request, "fr"))
    yield admin, await admin.run(lambda request: harness.app.moderation.strike(request, hunter.caller.id, "cazadora"))
    yield admin, await admin.run(lambda request: harness.app.moderation.bar(request, 7, "pest"))
    yield admin, await harness.host.press(admin.caller, Action("featured.set", "quest classic tutorial"), None)
    await upload(admin, "cottage.z5", COTTAGE)
    await admin.play(map="cottage")
    yield admin, await admin.type("save")
    await upload(admin, "quiz.toml", QUIZ)
    await admin.play("quest", map="quiz")
    await admin.type("answer lyon")
    await upload(admin, "quiz.toml", QUIZ.replace("Chalk", "Slate"))
    yield admin, await admin.type("look")
    lobby, starter, *_ = await gather(harness, 2, "wumpus", rounds=2)
    yield starter, lobby
    race, starter, *_ = await gather(harness, 2, "wumpus", lobby=True)
    await party.end(starter)
    yield starter, await party.latest(starter, race)


async def club_screens(harness):
    admin = harness.player("admin", is_admin=True)
    yield admin, await upload(admin, "bones.csv", "One attempt,yes\nQuestion,Answer\nBones in a hand?,27\n")
    yield admin, await admin.play(map="bones")
    yield admin, await admin.type("stories")
    yield admin, await admin.run(lambda request: entering.play(request, "", "pvz"))
    yield admin, await admin.press(await admin.play(map="cottage"), "Things")
    card, starter, *_ = await gather(harness, 2, "story", map="cottage", mode="driver")
    yield starter, await party.command(starter, evening.add_note, "Try the mat")
    yield starter, await party.latest(starter, card)
    race, _starter, leaver = await gather(harness, 2, "wumpus", mode="race")
    await leaver.press(race, "Play")
    await leaver.press(await leaver.run(ask_to_delete), "privacy.delete")
    async with harness.db.transaction() as tx:
        await erasures.schedule(tx, int(harness.now) + 3600)


def controls_of(player, screen):
    """Each as Discord would send it."""
    if screen.prompt:
        box = [{"components": [{"custom_id": "words", "value": "north"}]}]
        found = [{"custom_id": modal_of(screen.prompt, screen.turn_ref).custom_id, "components": box}]
    else:
        found = [
            {"custom_id": item["custom_id"]} | picked
            for row in Controls(screen).rows
            for item in row["components"]
            if not item.get("disabled")
            for picked in [{"values": [option["value"]]} for option in item.get("options", ())] or [{}]
        ]
    return [{"player": player, "data": data} for data in found]


async def record(database):
    async with Harness(f"sqlite:///{database}") as harness:
        groups = (solo_screens, server_screens, community_screens, club_screens)
        shown = [each for screens in groups async for each in screens(harness)]
        games = {save: (game, mode, bool(shared)) for save, game, mode, shared in await harness.db.query(_SAVES)}
    for lock in FOLDER.glob(f"{database.name}.*lock"):
        lock.unlink()
    who = [{"id": it.caller.id, "name": it.caller.name, "manages": it.caller.is_admin} for it, _ in shown]
    waiting = [each for player, (_, screen) in zip(who, shown, strict=True) for each in controls_of(player, screen)]
    kept = {}
    for control in waiting:  # which grows, as each press shows further controls
        action, turn_ref = read_control(control["data"])
        variety = action.words.endswith(("confirm", "hut")), "components" in control["data"]
        kind = action.verb, variety, games.get(turn_ref.save) if turn_ref else None
        if kind not in kept and (turn_ref is None or turn_ref.save in games):
            async with opened(database) as harness:
                before = await turns_stored(harness)
                waiting += controls_of(control["player"], await press(harness, control))
                kept[kind] = control | {"turns_added": await turns_stored(harness) - before}
    database.with_suffix(".jsonl").write_text("".join(json.dumps(each) + "\n" for each in kept.values()))


_SAVES = "SELECT id, game, mode, party_id FROM saves"

if __name__ == "__main__":
    path = FOLDER / f"format-{max(migrate.scripts())}.db"
    if path.exists():
        raise SystemExit(f"{path.name} is already recorded.")
    asyncio.run(record(path))
