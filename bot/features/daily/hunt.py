"""Entering the day's hunt, and how it differs from another game."""

import hmac
import secrets
from datetime import date

from msgspec.structs import replace

from bot.engine import Action, Button, Dice, Grade, Setup, Tone, _, ngettext, sentences
from bot.host.controller import Controller, open_controller
from bot.host.maps import MapChoice
from bot.host.request import Request
from bot.host.router import Feature
from bot.host.screen import CONFIRMED, Delivery, Screen, menu_button, question
from bot.host.session import GameSession
from bot.host.turn import new_session
from bot.storage.database import Write
from bot.storage.tables import attempts, installation, saves, streaks
from bot.storage.tables.saves import Save, Status
from bot.storage.tables.streaks import DAY

GAME, MODE = "wumpus", "fair"
_SQUARES = {Grade.SAFE: "🟩", Grade.GAMBLE: "🟨", Grade.NEEDLESS: "🟥"}


class DailyController(Controller):
    def heading(self) -> str:
        return _("Daily hunt, {date}", date=self.session.save.daily)

    def is_public(self) -> bool:
        return False  # everyone has the same cave

    async def before_aid(self, verb: str, words: str) -> Screen | None:
        """There is no second attempt, so nobody should lose their rank by accident."""
        save = self.session.save
        at_stake = self.session.playing or (verb == "cheat" and save.status is Status.QUIT)
        if not at_stake or save.aided or words == CONFIRMED:
            return None
        if verb == "hint":
            text = _(
                "A hint keeps this hunt off the leaderboard and out of your streak, and there is no second attempt."
            )
        else:
            text = _(
                "A cheat keeps this hunt off the leaderboard and out of your streak, and there is no second attempt."
            )
        return question(_("Give up your rank?"), text, Action(verb, CONFIRMED), Action("look"), self.session.ticket)

    async def resume(self, **columns: object) -> Screen:
        screen = await super().resume(**columns)
        if self.session.playing and is_overdue(self.session.save, self.request.today):
            late = _("This hunt is from before yesterday. You can finish it, but it no longer ranks.")
            return replace(screen, notice=late)
        return screen

    async def share_screen(self) -> Screen:
        """A square an action says how the hunt went, and nothing of the cave."""
        request, save, debrief = self.request, self.session.save, self.session.debrief
        won = save.status is Status.WON
        squares = "".join(_SQUARES[grade] for grade in debrief.grades) + ("🏹" if won else "🕯️")
        parts = [] if request.context.plain else [squares]
        if won:
            parts.append(_("Won in {actions}, par {par}", actions=save.turn, par=debrief.par))
        else:
            parts.append(ngettext("Ended after {count} action", "Ended after {count} actions", save.turn))
        if is_lucky(self.session):
            parts.append(_("lucky"))
        if save.aided:
            parts.append(_("unranked"))
        if days := (await streaks.find(request.db, request.caller.id)).on(request.today):
            parts.append(_("streak {days}", days=days))
        return Screen(
            title=_("{name}: daily hunt, {date}", name=request.caller.name, date=save.daily),
            text=" · ".join(parts),
            tone=Tone.GOOD if won else Tone.PLAIN,
            delivery=Delivery.PUBLIC,
        )


def leaderboard_button() -> Button:
    return Button(_("Leaderboard"), Action("leaderboard.page", "today"))


def is_overdue(save: Save, today: date) -> bool:
    """A daily hunt counts until the end of the next day, so that a streak cannot be filled in afterwards."""
    return save.daily is not None and save.daily < (today - DAY).isoformat()


def is_lucky(session: GameSession) -> bool:
    return session.save.status is Status.WON and any(grade is not Grade.SAFE for grade in session.debrief.grades)


async def play(request: Request, words: str = "") -> Screen:
    """Today's hunt, wherever the player has got to in it."""
    request.require_play_channel()
    caller, today = request.caller, request.today
    day = today.isoformat()
    secret, save = await _secret(request), await saves.daily(request.db, caller.id, day)
    mark = _keyed(secret, f"attempt {day} {caller.id}")
    enrolment = [attempts.enrol(caller.guild, caller.id, caller.name)] if caller.guild else []
    if not (save or await attempts.taken(request.db, day, mark)):
        dice = Dice("daily-" + _keyed(secret, f"cave {day}"))
        return await _enter(request, today, dice, [attempts.claim(day, mark), *enrolment])
    for write in enrolment:
        async with request.db.transaction() as tx:
            await write.run(tx)
    if save:
        return await (await open_controller(request, save)).resume()
    text = _("You have had today’s attempt. There is a new cave tomorrow, and /play has others now.")
    return Screen(title=_("Daily hunt"), text=text, rows=((leaderboard_button(), menu_button()),))


async def _enter(request: Request, today: date, dice: Dice, writes: list[Write]) -> Screen:
    game = request.catalog.find(GAME, MODE)
    where = MapChoice(game.about.default_map, await request.services.contents.bundled(game.about.default_map))
    setup = Setup(dice, difficulty=today.weekday())
    turn = await new_session(request, game, where, setup, name=request.caller.name, daily=today.isoformat())
    notice = _("Everyone hunts in this cave today, once. Win in few actions, with no step left to luck.")
    yesterday = await saves.daily(request.db, request.caller.id, (today - DAY).isoformat())
    if yesterday and yesterday.status is Status.PLAYING:
        notice = sentences(notice, _("You can still finish yesterday’s hunt, from /saves."))
    return replace(await DailyController(request, turn.session).commit(turn.with_writes(*writes)), notice=notice)


async def _secret(request: Request) -> str:
    """Made once for each installation, so that a day's cave cannot be worked out from the source."""
    if secret := await installation.get(request.db, "daily_secret"):
        return secret
    async with request.db.transaction() as tx:
        return await installation.set_default(tx, "daily_secret", secrets.token_hex(32))


def _keyed(secret: str, message: str) -> str:
    return hmac.digest(secret.encode(), message.encode(), "sha256").hex()[:32]


FEATURE = Feature(
    routes={"daily.play": play},
    typed={"daily": play},
    controller=lambda request, session: DailyController(request, session) if session.save.daily else None,
)
