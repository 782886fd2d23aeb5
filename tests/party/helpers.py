"""Starting a party, and a fake outbox for the edits of its card."""

from functools import partial

from msgspec.structs import replace

from bot.engine import Action
from bot.features.party import manage
from bot.features.party.scheduler import EditResult, PartyScheduler
from bot.features.party.start import PartyOptions
from bot.features.routing import start_party
from bot.host.lines import typed_command
from bot.host.request import Command
from bot.host.session import load_session
from bot.storage.tables import guilds, saves
from tests.support.harness import GUILD, fields


async def start(player, game="explore", **options):
    return await player.run(
        lambda request: start_party(player.harness.app.parties, request, PartyOptions(game=game, **options))
    )


async def gather(harness, size, game="explore", **options):
    """The card, and then the members, of whom the first is the starter."""
    members = [harness.player(f"m{number}") for number in range(size)]
    card = await start(members[0], game, **options)
    for member in members[1:]:
        await member.press(card, "Join")
    return await latest(members[0], card), *members


async def latest(player, card):
    return await ask(player, card, "look")


async def ask(player, card, line):
    """Send an action with a card's turn_ref, whether or not the card offers it."""
    return await player.harness.host.press(player.caller, Action.parse(line), card.turn_ref)


async def command(player, operation, words=""):
    return await player.run(lambda request: manage.in_channel(player.harness.app.parties, operation, request, words))


async def send(player, command):
    """As `/party do`, `/party options` and `/party cheat` do."""
    return await player.run(lambda request: player.harness.app.router.answer_in_channel_party(request, command))


async def do(player, *lines):
    for line in lines:
        card = await send(player, typed_command(line))
    return card


async def bring_card(player):
    return await player.run(partial(manage.bring_card, player.harness.app.parties))


async def cheat(player):
    return await send(player, Command(Action("cheat")))


async def end(player):
    return await player.press(await command(player, manage.end), "Confirm")


async def set_up(harness, **settings):
    async with harness.db.transaction() as tx:
        await guilds.change_settings(tx, GUILD, lambda old: replace(old, **settings))


async def state(harness, card):
    return (await saves.find(harness.db, card.turn_ref.save)).state


async def best_step(player, card):
    """What the coach would do in this card's game, without the party's Hint button."""
    db = player.harness.db
    session = await load_session(player.harness.host.services.contents, await saves.find(db, card.turn_ref.save))
    return str(session.game.hint(session.content, session.state, await session.history(db), True).action)


async def win(player, card):
    for _ in range(100):
        card = await ask(player, card, await best_step(player, card))
        if "Result" in fields(card):
            return card
    raise AssertionError("the game did not end")


class Channel:
    """An outbox that keeps the scheduler's posts and edits, and answers edits with `outcomes` and then with success."""

    def __init__(self, harness, *outcomes, ours=True):
        self.edits, self.posts, self.outcomes, self.wakes = [], [], list(outcomes), []
        self.scheduler = PartyScheduler(harness.app.parties, self)
        self.scheduler.wake_within, self.serves = self.wakes.append, lambda guild: ours

    async def show(self, card, message_id=1):
        self.scheduler.card_written(card.shared, message_id, 0)
        await self.scheduler.posted(card.shared.id, message_id)
        await self.wait()

    async def wait(self):
        for _ in range(4):
            await self.scheduler.run_due()
            await self.scheduler.wait_until_idle()

    async def post(self, guild_id, channel_id, screen, key):
        self.posts.append(screen)
        return len(self.posts)

    async def edit(self, guild_id, channel_id, message_id, screen):
        self.edits.append((message_id, screen))
        return self.outcomes.pop(0) if self.outcomes else EditResult.DONE
