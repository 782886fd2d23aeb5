"""Builds the screens that the host answers with when it cannot do as it was asked."""

import logging
import secrets

from msgspec.structs import replace

from bot.engine import Action, Button, Refused, Tone, _, sentences
from bot.host.request import WrongChannel
from bot.host.screen import Screen, menu_button, notice
from bot.workers.jobs import JobFailed, TooLarge, TooSlow

log = logging.getLogger(__name__)


def slow_down() -> Screen:
    return notice(_("Slow down"), _("That was too many commands at once, so this one was not played. Wait a second."))


def no_words() -> Screen:
    return notice(_("Type a command"), _("I read only words here. Files are added in a server, with /loadmap."))


def behind_earlier_commands() -> Screen:
    text = _("Your earlier commands are still being worked on, so this one was not played. Wait for their answers.")
    return notice(_("One thing at a time"), text)


def stopping() -> Screen:
    return notice(
        _("That was not played"), _("The bot is shutting down. Your game is safe. Try again when it is back.")
    )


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


def report_busy(busy: Exception) -> Screen:
    reference = _logged(logging.WARNING, f"Too busy for a request ({busy})")
    text = _("The bot has too much work just now, so nothing changed. Try again in a minute.")
    return notice(_("Too busy"), sentences(text, reference))


def report_job_failed(failure: JobFailed) -> Screen:
    if isinstance(failure, TooSlow):
        text = _("It took too long, and was stopped. Nothing changed.")
    elif isinstance(failure, TooLarge):
        text = _("It needed too much memory, and was stopped. Nothing changed.")
    else:
        text = _("The work on it broke off, and nothing changed. Try again.")
    return notice(_("That was not played"), sentences(text, _logged(logging.WARNING, f"A job failed ({failure})")))


def automod() -> Screen:
    return notice(_("Not shown"), _("This server’s AutoMod blocked the answer. If it was a turn, the turn was played."))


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
