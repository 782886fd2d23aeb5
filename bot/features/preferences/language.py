"""Answers `/language`, and remembers the language of each player's Discord."""

from bot.engine import Action, Button, Menu, Refused, _, listed, sentences, shortened
from bot.engine.languages import Language, find_language, installed_language, languages, using
from bot.engine.screen import MAX_OPTIONS
from bot.engine.typed import folded
from bot.host.request import Request
from bot.host.screen import Screen, menu_button
from bot.host.session import PendingTurn
from bot.host.suggestions import Suggestion, matching
from bot.storage.database import Write
from bot.storage.tables import players

AUTO = "auto"


def choices(verb: str) -> Menu:
    options = (Button(it.label, Action(verb, it.value)) for it in suggestions(""))
    return Menu(_("Choose a language"), tuple(options)[:MAX_OPTIONS])


def suggestions(typed: str) -> list[Suggestion]:
    named = (Suggestion(it.name, it.code) for it in languages().values())
    return matching((Suggestion(_("As in Discord"), AUTO), *named), typed)


def read_choice(words: str) -> Language | None:
    """Return the language with this code or name, or None for "as in Discord"."""
    if folded(words) in (AUTO, folded(_("As in Discord"))):
        return None
    named = (it for it in languages().values() if folded(words) in (folded(it.name), folded(it.name).split()[0]))
    if language := installed_language(folded(words)) or next(named, None):
        return language
    unknown = _("I do not have the language “{name}”.", name=shortened(words))
    raise Refused(sentences(unknown, _("Choose {choices}.", choices=listed((AUTO, *languages()), "or"))))


async def choose(request: Request, words: str) -> Screen:
    """Store a player's choice of language and show it. With no words, only show it."""
    chosen = request.player.language
    if words.strip():
        chosen = language.code if (language := read_choice(words)) else ""
        await request.services.commit(players.put(request.caller.id, "language", chosen), *_discord_language(request))
    language = find_language(chosen or request.caller.locale or request.player.discord_language)
    with using(language):
        how = _("You chose it, so it holds in every server.") if chosen else _("It follows your Discord’s language.")
        return Screen(
            title=_("Language: {language}", language=language.name),
            text=sentences(how, _("Your games go on as they were. /look brings back your card.")),
            rows=(choices("language.set"), (menu_button(),)),
            language=language,
        )


def _discord_language(request: Request) -> list[Write]:
    """Return the write that stores the language of the caller's Discord, if it has changed.

    Direct messages and reminders need it, because Discord gives no language with those.
    """
    if not request.caller.locale:
        return []
    language = find_language(request.caller.locale)
    is_known = language is find_language(request.player.discord_language)
    return [] if is_known else [players.put(request.caller.id, "discord_language", language.code)]


async def note_discord_language(request: Request, turn: PendingTurn) -> PendingTurn:
    return turn.with_writes(*writes) if (writes := _discord_language(request)) else turn


ROUTES = {"language.set": choose}
