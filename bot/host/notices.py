"""What the host says when it cannot do as it was asked. Each is private, and leaves the pressed card as it was."""

import logging
import secrets

from bot.engine.action import Action, Refused
from bot.engine.screen import Button, Delivery, Row, Screen, Tone
from bot.host.visit import WrongChannel

log = logging.getLogger(__name__)

TO_MENU = Button("Menu", Action("menu.main"))


def notice(title: str, text: str, *rows: Row, tone: Tone = Tone.WARY) -> Screen:
    return Screen(title=title, text=text, rows=rows, tone=tone, delivery=Delivery.PRIVATE)


def question(title: str, text: str, confirm: Action, cancel: Action) -> Screen:
    """Ask before something final."""
    buttons = Button("Confirm", confirm, tone=Tone.BAD), Button("Cancel", cancel)
    return Screen(title=title, text=text, tone=Tone.WARY, rows=(buttons,))


SLOW_DOWN = notice("Slow down", "That was too many commands at once, so this one was not played. Wait a second.")
NOT_PLAYED, STILL_SAVING = "That was not played", "Still saving"
NOT_YOURS = notice(
    "That is someone else’s game",
    "Use /play to start one of your own.",
    (Button("Start my own", TO_MENU.action, tone=Tone.LEAD),),
)


def refused(refusal: Refused) -> Screen:
    channels = refusal.allowed if isinstance(refusal, WrongChannel) else ()
    return Screen(title="Not possible", text=str(refusal), channels=channels, tone=Tone.WARY, delivery=Delivery.PRIVATE)


def damaged(save_id: int) -> Screen:
    return notice(
        "This save is damaged",
        f"It cannot be read, so it has been kept aside as save {save_id}, for whoever runs the bot. "
        "Your other games are safe. Use /play to start again.",
        (Button("Start again", TO_MENU.action, tone=Tone.LEAD),),
    )


def report_unavailable(fault: Exception) -> Screen:
    reference = _logged(logging.WARNING, f"The database did not take a request ({str(fault) or 'no answer in time'})")
    text = "The bot could not use its database, so nothing changed. Your game is safe. Try again in a moment."
    return notice(NOT_PLAYED, f"{text} {reference}")


def report_unsure() -> Screen:
    reference = _logged(logging.WARNING, "The database did not finish a commit in time")
    text = "The database is slow, and has not yet said whether that went through. Use /look in a moment to see."
    return notice(STILL_SAVING, f"{text} {reference}")


def report_error(error: Exception) -> Screen:
    reference = _logged(logging.ERROR, "Unexpected error", error)
    return notice("Something went wrong", f"Your game is safe: /look shows where you stand. {reference}", tone=Tone.BAD)


def _logged(level: int, what: str, error: Exception | None = None) -> str:
    """Log under a reference, and return the sentence that gives it to the player."""
    reference = secrets.token_hex(4)
    log.log(level, "%s, reference %s", what, reference, exc_info=error, extra={"reference": reference})
    return f"If it keeps happening, give whoever runs the bot this reference: {reference}."
