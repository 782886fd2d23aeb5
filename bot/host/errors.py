"""What the host says when it cannot do as it was asked."""

import logging
import secrets

from msgspec.structs import replace

from bot.engine import Action, Button, Refused, Tone, _, sentences
from bot.host.request import WrongChannel
from bot.host.screen import Screen, menu_button, notice

log = logging.getLogger(__name__)


def slow_down() -> Screen:
    return notice(_("Slow down"), _("That was too many commands at once, so this one was not played. Wait a second."))


def not_yours() -> Screen:
    start = Button(_("Start my own"), Action("menu.main"), tone=Tone.LEAD)
    return notice(_("That is someone else’s game"), _("Use /play to start one of your own."), start)


def deleted() -> Screen:
    return notice(_("That game has been deleted"), _("Start another with /play."), menu_button())


def refused(refusal: Refused) -> Screen:
    channels = refusal.allowed if isinstance(refusal, WrongChannel) else ()
    return replace(notice(_("Not possible"), str(refusal)), channels=channels)


def damaged(save_id: int) -> Screen:
    text = _(
        "It cannot be read, so it has been kept aside as save {id}, for whoever runs the bot. "
        "Your other games are safe. Use /play to start again.",
        id=save_id,
    )
    return notice(_("This save is damaged"), text, Button(_("Start again"), Action("menu.main"), tone=Tone.LEAD))


def report_unavailable(fault: Exception) -> Screen:
    reference = _logged(logging.WARNING, f"The database did not take a request ({str(fault) or 'no answer in time'})")
    text = _("The bot could not use its database, so nothing changed. Your game is safe. Try again in a moment.")
    return notice(_("That was not played"), sentences(text, reference))


def report_commit_unknown() -> Screen:
    reference = _logged(logging.WARNING, "The database did not finish a commit in time")
    text = _("The database is slow, and has not yet said whether that went through. Use /look in a moment to see.")
    return notice(_("Still saving"), sentences(text, reference))


def report_error(error: Exception) -> Screen:
    reference = _logged(logging.ERROR, "Unexpected error", error)
    text = _("Your game is safe: /look shows where you stand.")
    return notice(_("Something went wrong"), sentences(text, reference), tone=Tone.BAD)


def _logged(level: int, what: str, error: Exception | None = None) -> str:
    """Log under a reference, and return the sentence that gives it to the player."""
    reference = secrets.token_hex(4)
    log.log(level, "%s, reference %s", what, reference, exc_info=error, extra={"reference": reference})
    return _("If it keeps happening, give whoever runs the bot this reference: {reference}.", reference=reference)
