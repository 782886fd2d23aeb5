"""What costs no turn: the map, the log, stats, a new name, sharing and cheating."""

import asyncio

from msgspec.structs import replace

from bot.engine.action import MAX_LINE, Action, Refused
from bot.engine.chart import Chart, Sight
from bot.engine.screen import Delivery, Field, Prompt, Screen
from bot.engine.text import printable
from bot.host import daily, records
from bot.host.card import BACK, LOG, RENAME, footer, result
from bot.host.notices import notice, question
from bot.host.paging import Page, number_in
from bot.host.sitting import Sitting
from bot.host.solo import look, show
from bot.host.visit import Visit
from bot.storage.database import Connection
from bot.storage.tables import turns
from bot.storage.tables.changes import Change
from bot.storage.tables.guilds import PublicCards
from bot.storage.tables.saves import Status

MAX_NAME = 80
TURNS_A_PAGE = 8
CONFIRMED = "confirm"


async def chart_of(db: Connection, sitting: Sitting, sight: Sight) -> Chart:
    history = await sitting.history(db)
    return await asyncio.to_thread(sitting.game.chart, sitting.world, sitting.state, history, sight)


async def show_map(visit: Visit, sitting: Sitting, words: str) -> Screen:
    coached = sitting.playing and sitting.save.hinted_turn is not None
    return replace(
        show(visit, sitting), chart=await chart_of(visit.db, sitting, Sight.COACHED if coached else Sight.KNOWN)
    )


async def show_page(visit: Visit, sitting: Sitting, words: str) -> Screen:
    return show(visit, sitting, page=number_in(words, 1))


async def show_log(visit: Visit, sitting: Sitting, words: str) -> Screen:
    """The last page, unless another is asked for."""
    count = sitting.save.turn + 1
    page = Page.of(count, TURNS_A_PAGE, number_in(words, count))
    rows = await turns.between(visit.db, sitting.save.id, page.offset, page.offset + page.size - 1)
    told = [f"Turn {row.number}: {' '.join(lines)}" for row in rows if (lines := sitting.retell(row))]
    nothing = "Nothing has happened yet." if count == 1 else "These turns are no longer kept."
    return Screen(
        title=f"Log, {page}",
        text="\n".join(told) or nothing,
        footer=footer(sitting),
        rows=(page.buttons("log"), (BACK,)),
        ticket=sitting.ticket,
    )


async def show_stats(visit: Visit, sitting: Sitting, words: str) -> Screen:
    figures = sitting.game.stats(sitting.world, sitting.state)
    return Screen(
        title=f"Stats for {sitting.save.name}",
        fields=(Field("Name", sitting.save.name), *figures, *await records.record_fields(visit)),
        footer=footer(sitting),
        rows=((BACK, LOG, RENAME),),
        ticket=sitting.ticket,
    )


def checked_name(words: str) -> str:
    name = " ".join(words.split())
    if len(name) > MAX_NAME or not any(character.isprintable() for character in name.replace(" ", "")):
        raise Refused(f"A name has 1 to {MAX_NAME} characters, and some must be visible. Choose another.")
    return printable(name)


async def rename(visit: Visit, sitting: Sitting, words: str) -> Screen:
    if not words:
        return _prompt(sitting, Prompt("rename", "Rename", "What should the game call you?", MAX_NAME))
    after = sitting.revised(name=checked_name(words))
    screen = await look(visit, after, notice=f"You are now {after.save.name}.")
    await visit.commit(Change(after.save))
    return screen


async def open_box(visit: Visit, sitting: Sitting, words: str) -> Screen:
    return _prompt(sitting, Prompt("type", "Type a command", "What do you do?", MAX_LINE))


async def open_answer_box(visit: Visit, sitting: Sitting, words: str) -> Screen:
    """What is typed here is an answer even if it is `map` or `north`."""
    return _prompt(sitting, Prompt("answer", "Your answer", "What do you say?", MAX_LINE - len("answer ")))


BOXES = {"type": open_box, "type-answer": open_answer_box}


def require_cheating(visit: Visit) -> None:
    if not visit.settings.cheating:
        raise Refused("Cheating is turned off in this server.")


async def cheat(visit: Visit, sitting: Sitting, words: str) -> Screen:
    require_cheating(visit)
    unfinished = sitting.save.status in (Status.PLAYING, Status.QUIT)
    if unfinished and (asking := ask_before_aid(sitting, "cheat", words)):
        return asking
    after = sitting.revised(cheated=1) if unfinished and not sitting.save.cheated else sitting
    screen = show(visit, after)
    screen = replace(
        screen,
        fields=(*screen.fields, *sitting.game.secrets(sitting.world, sitting.state)),
        chart=await chart_of(visit.db, sitting, Sight.REVEALED),
        poster=True,
        delivery=Delivery.PRIVATE,
    )
    if after is not sitting:
        await visit.commit(Change(after.save))
    return screen


def ask_before_aid(sitting: Sitting, verb: str, words: str) -> Screen | None:
    """The daily hunt has no second attempt, so nobody loses their rank in it by accident."""
    if not sitting.save.daily or sitting.save.aided or words == CONFIRMED:
        return None
    text = f"A {verb} keeps this hunt off the leaderboard and out of your streak, and there is no second attempt."
    asking = question("Give up your rank?", text, Action(verb, CONFIRMED), BACK.action)
    return replace(asking, ticket=sitting.ticket)


async def share(visit: Visit, sitting: Sitting, words: str) -> Screen:
    if sitting.playing:
        raise Refused("There is something to share once the game has ended.")
    if visit.settings.public_cards is PublicCards.NEVER:
        raise Refused("This server keeps games private, so results cannot be shared here.")
    if not visit.services.shares.allows((sitting.ticket, visit.visitor.channel)):
        return notice("Already shared", "This result was posted here a moment ago.")
    if sitting.save.daily:
        return await daily.shared(visit, sitting)
    return Screen(
        title=f"{visit.visitor.name} played {sitting.game.about.title}",
        fields=(result(sitting), *sitting.game.stats(sitting.world, sitting.state)),
        footer=footer(sitting),
        tone=show(visit, sitting).tone,
        delivery=Delivery.PUBLIC,
    )


def _prompt(sitting: Sitting, prompt: Prompt) -> Screen:
    text = f"Type it as a command, such as /do {prompt.verb} …"
    return Screen(title=prompt.title, text=text, prompt=prompt, ticket=sitting.ticket, delivery=Delivery.PRIVATE)
