"""Starting a party at the table, and standing in for Discord when its card is edited."""

from msgspec.structs import replace

from bot.engine.action import Action
from bot.host.party import managing, opening, presses
from bot.host.party.opening import Plan
from bot.host.party.upkeep import Edit, Upkeep
from bot.host.sitting import sit
from bot.storage.tables import guilds, saves
from tests.support.table import GUILD, fields


async def start(player, game="explore", **plan):
    return await player.run(lambda visit: opening.start(visit, Plan(game=game, **plan)))


async def gather(table, size, game="explore", **plan):
    """The card, and then the members, of whom the first is the starter."""
    members = [table.player(f"m{number}") for number in range(size)]
    card = await start(members[0], game, **plan)
    for member in members[1:]:
        await member.press(card, "Join")
    return await latest(members[0], card), *members


async def latest(player, card):
    return await ask(player, card, "look")


async def ask(player, card, line):
    """Send an action with a card's ticket, whether or not the card offers it."""
    return await player.table.host.press(player.visitor, Action.parse(line), card.ticket)


async def command(player, deed, words=""):
    return await player.run(lambda visit: managing.in_channel(visit, deed, words))


async def cheat(player):
    return await command(player, presses.use_tool, "cheat")


async def end(player):
    return await player.press(await command(player, managing.end), "Confirm")


async def set_up(table, **settings):
    async with table.db.transaction() as tx:
        await guilds.change_settings(tx, GUILD, lambda old: replace(old, **settings))


async def state(table, card):
    return (await saves.find(table.db, card.ticket.save)).state


async def best_step(player, card):
    """What the coach would do in this card's game, asked behind the party's back."""
    db = player.table.db
    sitting = await sit(player.table.host.services, await saves.find(db, card.ticket.save))
    return str(sitting.game.hint(sitting.world, sitting.state, await sitting.history(db), True).action)


async def win(player, card):
    for _ in range(100):
        card = await ask(player, card, await best_step(player, card))
        if "Result" in fields(card):
            return card
    raise AssertionError("the game did not end")


class Channel:
    """Keeps the edits that upkeep makes, and answers them with `outcomes` and then with success."""

    def __init__(self, table, *outcomes, ours=True):
        self.edits, self.outcomes, self.alarms = [], list(outcomes), []
        self.upkeep = Upkeep(table.host.services, self._edit, lambda guild: ours, self.alarms.append)

    async def post(self, card, message_id=1):
        self.upkeep.landed(card, message_id, 0)
        await self.upkeep.posted(card.party_id, message_id)
        await self.wait()

    async def wait(self):
        for _ in range(4):
            await self.upkeep.look_round()
            await self.upkeep.until_idle()

    async def _edit(self, channel_id, message_id, screen):
        self.edits.append((message_id, screen))
        return self.outcomes.pop(0) if self.outcomes else Edit.DONE
