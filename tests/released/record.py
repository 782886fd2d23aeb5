"""Write the current format's fixture: a database with every kind of row, and one of every kind of control."""

import asyncio
import json

from bot.cards.controls import Spares, modal_of, read_control
from bot.engine.action import Action
from bot.games import REGISTRY
from bot.host import server_settings
from bot.host.privacy import ask_to_delete
from bot.storage import migrate
from bot.storage.tables import erasures
from tests.party.helpers import gather
from tests.released.keeping import FOLDER, opened, press, turns_stored
from tests.support.table import CHANNEL, Table, fields, upload

HUT = "0|Hut|Straw.|1|-1|-1|-1|\n1|Loft|Hay.|-1|-1|0|-1|\n"


async def follow_hints(player, card, steps):
    for _ in range(steps):
        if "Result" not in fields(card):
            await player.type("hint confirm")
            hint = fields(await player.type("hint confirm"))["Hint"]
            card = await player.type(hint.removeprefix("/do "))
    return card


async def solo_screens(table):
    for game, mode in REGISTRY:
        for length in (0, 4, 12, 300):
            player = table.player(f"{game} {length}")
            card = await player.play(game, mode=mode, seed=length, map="tutorial" if game == "quest" else None)
            if game in ("wumpus", "quest"):
                card = await follow_hints(player, card, length)
            for turn in range(length * (game in ("pvz", "explore"))):
                moves = [each for row in card.rows[:-1] for each in row if each.enabled]
                if "Result" not in fields(card) and turn < 60:
                    card = await player.press(card, str(moves[-1 - turn % len(moves) * (game == "explore")].action))
            yield player, card
    quitter = table.player("quitter")
    await quitter.play("wumpus", public=True)
    yield quitter, await quitter.type("quit")
    hunter = table.player("hunter")
    yield hunter, await follow_hints(hunter, await hunter.type("daily"), 30)
    yield quitter, await quitter.type("daily")


async def server_screens(table):
    admin = table.player("admin", manages=True)
    for draft in (False, False, True):
        yield admin, await upload(admin, "hut.txt", HUT, draft=draft)
    await admin.play("explore", map="hut")
    await upload(admin, "hall.txt", HUT.replace("Straw.", "A long story. " * 300))
    yield admin, await admin.play("explore", map="hall")
    for action in (f"settings.daily {CHANNEL}", "settings.role 5", "plain.set on"):
        await table.host.press(admin.visitor, Action.parse(action), None)
    for line in ("menu", "help", "saves", "maps", "leaderboard"):
        yield admin, await admin.type(line)
    yield admin, await admin.run(server_settings.show)
    yield admin, await admin.run(ask_to_delete)
    for mode in ("anyone", "turns", "vote", "race"):
        card, starter, *_ = await gather(table, 3, mode=mode)
        answer = await starter.press(card, "Play" if mode == "race" else "North")
        yield starter, answer
        yield starter, await table.host.press(starter.visitor, Action("look"), card.ticket)
    async with table.db.transaction() as tx:
        await erasures.schedule(tx, int(table.now) + 3600)


def controls_of(player, screen):
    """Each as Discord would send it."""
    if screen.prompt:
        box = [{"components": [{"custom_id": "words", "value": "north"}]}]
        found = [{"custom_id": modal_of(screen.prompt, screen.ticket).custom_id, "components": box}]
    else:
        found = [
            {"custom_id": item.custom_id} | picked
            for item in Spares().take(screen).children
            if not item.disabled
            for picked in [{"values": [option.value]} for option in getattr(item, "options", ())] or [{}]
        ]
    return [{"player": player, "data": data} for data in found]


async def record(database):
    async with Table(f"sqlite:///{database}") as table:
        shown = [each for screens in (solo_screens, server_screens) async for each in screens(table)]
        games = {save: (game, mode, bool(party)) for save, game, mode, party in await table.db.query(_SAVES)}
    database.with_name(f"{database.name}.lock").unlink()
    who = [{key: getattr(player.visitor, key) for key in ("id", "name", "manages")} for player, _ in shown]
    waiting = [each for player, (_, screen) in zip(who, shown, strict=True) for each in controls_of(player, screen)]
    kept = {}
    for control in waiting:  # which grows, as each press shows further controls
        action, ticket = read_control(control["data"])
        variety = action.words.endswith(("confirm", "hut")), "components" in control["data"]
        kind = action.verb, variety, games.get(ticket.save) if ticket else None
        if kind not in kept and (ticket is None or ticket.save in games):
            async with opened(database) as table:
                before = await turns_stored(table)
                waiting += controls_of(control["player"], await press(table, control))
                kept[kind] = control | {"turns_added": await turns_stored(table) - before}
    database.with_suffix(".jsonl").write_text("".join(json.dumps(each) + "\n" for each in kept.values()))


_SAVES = "SELECT id, game, mode, party_id FROM saves"

if __name__ == "__main__":
    path = FOLDER / f"format-{max(migrate.scripts())}.db"
    if path.exists():
        raise SystemExit(f"{path.name} is already recorded.")
    asyncio.run(record(path))
