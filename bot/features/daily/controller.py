"""How a daily hunt differs from another game."""

from datetime import date, datetime, time

from msgspec.structs import replace

from bot.engine import Action, Button, Field, Tone, _, number
from bot.features.daily import reminders, share
from bot.features.daily.boards import TODAY, days_in_words
from bot.features.leaderboard.boards import leaderboard_button
from bot.features.leaderboard.rankings import Scope, place_of
from bot.host import card
from bot.host.controller import Controller
from bot.host.screen import CONFIRMED, Screen, menu_button
from bot.storage.tables import results, streaks
from bot.storage.tables.saves import Save, Status
from bot.storage.tables.streaks import DAY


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
        return self.ask_before_aid(verb, text)

    async def resume(self, **columns: object) -> Screen:
        screen, save = await super().resume(**columns), self.session.save
        if self.session.playing and not save.seeded and is_overdue(save, self.request.today):
            late = _("This hunt is from before yesterday. You can finish it, but it no longer ranks.")
            return replace(screen, notice=late)
        return screen

    async def add_to_ending(self, screen: Screen) -> Screen:
        request, session = self.request, self.session
        screen, today = await super().add_to_ending(screen), request.today
        midnight = datetime.combine(today + DAY, time(), request.services.zone_called(request.zone_name))
        figures = (
            Field(_("Place"), await self._place()),
            Field(_("Streak"), days_in_words((await streaks.find(request.db, request.caller.id)).on(today))),
            Field(_("Next hunt"), "", moment=int(midnight.timestamp())),
        )
        quit, past = session.save.status is Status.QUIT, (session.save.daily or "") < today.isoformat()
        onward = (
            *card.tool_buttons(resume=quit, share=True),
            *([leaderboard_button(TODAY.key)] if request.caller.guild else []),
            *card.tool_buttons(review=True),
            await reminders.button(request),
        )
        again = (
            (Button(_("Hunt it again"), Action("daily.again", session.save.daily or "")),) if past and not quit else ()
        )
        play = Button(_("Play again"), Action("again"), tone=Tone.LEAD)
        others = (play, *again, *card.map_button(session, self.map_open), *card.tool_buttons(log=True), menu_button())
        return replace(screen, fields=(screen.fields[0], *figures, *screen.fields[1:]), rows=(onward, others))

    async def share_screen(self) -> Screen:
        return await share.screen(self.request, self.session)

    async def _place(self) -> str:
        """In this server, or outside one among all the bot's hunters."""
        request, result = self.request, await results.find(self.request.db, self.session.save.id)
        if not (result and result.daily and result.ranked and result.outcome == Status.WON):
            return _("Unranked")
        place: int | None
        if request.caller.guild:
            entries = await TODAY.entries(replace(Scope.of(request), today=date.fromisoformat(result.daily)))
            place, total = place_of(entries, request.caller.id), len(entries)
        else:
            place, total = await results.daily_place(request.db.long_reads, result)
        return _("{place} of {total}", place=number(place), total=number(total)) if place else _("Unranked")


def is_overdue(save: Save, today: date) -> bool:
    """A daily hunt counts until the end of the next day, so that a streak cannot be filled in afterwards."""
    return save.daily is not None and save.daily < (today - DAY).isoformat()
