"""The daily hunt: one fair cave a day for everyone, and one attempt each."""

import hmac
import secrets
from datetime import date

from msgspec.structs import replace

from bot.engine.action import Action
from bot.engine.chart import Grade
from bot.engine.dice import Dice
from bot.engine.game import Setup
from bot.engine.screen import Button, Delivery, Screen, Tone
from bot.engine.text import counted
from bot.host import catalog, solo
from bot.host.notices import TO_MENU
from bot.host.sitting import Sitting, deal, sit
from bot.host.streaks import DAY, streak
from bot.host.visit import Conflict, Visit
from bot.storage.tables import attempts, changes, installation, results, saves
from bot.storage.tables.saves import Status

GAME, MODE = "wumpus", "fair"
LEADERBOARD = Button("Leaderboard", Action("leaderboard.page", "today"))
_SQUARES = {Grade.SAFE: "🟩", Grade.GAMBLE: "🟨", Grade.NEEDLESS: "🟥"}


async def play(visit: Visit, words: str = "") -> Screen:
    """Today's hunt, wherever the player has got to in it."""
    visit.require_play_channel()
    visitor, today = visit.visitor, visit.today
    day = today.isoformat()
    if visitor.guild:
        async with visit.db.transaction() as tx:
            await attempts.enrol(tx, visitor.guild, visitor.id, visitor.name)
    if save := await saves.daily(visit.db, visitor.id, day):
        return await solo.resume(visit, await sit(visit.services, save))
    secret = await _secret(visit)
    mark = _keyed(secret, f"attempt {day} {visitor.id}")
    if await attempts.taken(visit.db, day, mark):
        text = "You have had today’s attempt. There is a new cave tomorrow, and /play has others now."
        return Screen(title="Daily hunt", text=text, rows=((LEADERBOARD, TO_MENU),))
    return await _enter(visit, today, Dice("daily-" + _keyed(secret, f"cave {day}")), mark)


async def shared(visit: Visit, sitting: Sitting) -> Screen:
    """A square an action says how the hunt went, and nothing of the cave."""
    save, debrief = sitting.save, sitting.debrief
    won = save.status is Status.WON
    words = [f"Won in {save.turn}, par {debrief.par}" if won else f"Ended after {counted(save.turn, 'action')}"]
    words += ["lucky"] * solo.is_lucky(sitting) + ["unranked"] * save.aided
    if days := streak(await results.days_won(visit.db, visit.visitor.id), visit.today):
        words.append(f"streak {days}")
    squares = "".join(_SQUARES[grade] for grade in debrief.grades) + ("🏹" if won else "🕯️")
    return Screen(
        title=f"{visit.visitor.name}: daily hunt, {save.daily}",
        text=" · ".join(words if visit.seat.plain else [squares, *words]),
        tone=Tone.GOOD if won else Tone.PLAIN,
        delivery=Delivery.PUBLIC,
    )


async def _enter(visit: Visit, today: date, dice: Dice, mark: str) -> Screen:
    game = catalog.find_game(GAME, MODE)
    where = catalog.MapChoice(game.about.default_map, await visit.services.shelf.bundled(game.about.default_map))
    setup = Setup(dice, difficulty=today.weekday())
    played = await deal(visit, game, where, setup, visit.visitor.name, daily=today.isoformat())
    notice = "Everyone hunts in this cave today, once. Win in few actions, with no step left to luck."
    yesterday = await saves.daily(visit.db, visit.visitor.id, (today - DAY).isoformat())
    if yesterday and yesterday.status is Status.PLAYING:
        notice += " You can still finish yesterday’s hunt, from /saves."
    screen = solo.show(visit, played.sitting, played.happened, notice=notice)
    async with visit.db.transaction() as tx:
        if not await attempts.claim(tx, today.isoformat(), mark):
            raise Conflict
        await changes.apply(tx, [replace(played.change, makes_current=True)])
    return screen


async def _secret(visit: Visit) -> str:
    """Made once for each installation, so that a day's cave cannot be worked out from the source."""
    if secret := await installation.get(visit.db, "daily_secret"):
        return secret
    async with visit.db.transaction() as tx:
        return await installation.set_default(tx, "daily_secret", secrets.token_hex(32))


def _keyed(secret: str, message: str) -> str:
    return hmac.digest(secret.encode(), message.encode(), "sha256").hex()[:32]
