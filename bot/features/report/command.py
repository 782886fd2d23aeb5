"""Answers `/report`."""

from collections.abc import Mapping, Sequence
from datetime import tzinfo
from typing import Any

from bot.content.maps import MapChoice, label_of, matches
from bot.engine import MAX_OPTIONS, Field, Refused, _, ngettext, sentences
from bot.features.library.manage import managed_guild
from bot.features.report import summary
from bot.features.report.attempts import Played, attempts_of
from bot.features.report.recording import is_reported
from bot.features.report.spreadsheet import spreadsheet
from bot.features.report.tables import reports
from bot.host.request import Request
from bot.host.screen import Delivery, Download, Screen
from bot.host.suggestions import Suggestion, among
from bot.storage.tables import maps
from bot.workers.jobs import Limits

MAX_GAMES, MAX_ANSWERS = 2000, 600  # the latest games, and the first answers in each
MAX_FILE = 8 << 20


async def report(request: Request, words: str) -> Screen:
    """Show the report on a quest or a story, with a spreadsheet. One that was removed keeps its report."""
    guild, db, contents = managed_guild(request), request.db.long_reads, request.services.contents
    name = await request.maps.stored_name(words)
    played = [
        Played(player_id, player_name, save, game, await MapChoice.of(save).content(contents))
        for player_id, player_name, save in await reports.games(db, guild, name, MAX_GAMES)
        if (game := request.catalog.by_key.get((save.game, save.mode)))
    ]
    title = _("Report: {map}", map=name)
    if not played:
        where = await request.maps.find(words)
        if where.name != name:  # the words were only a part of its title
            return await report(request, where.name)
        content = await contents.get(where.world_hash)
        if not any(is_reported(game) and isinstance(content, game.content_type) for game in request.catalog.games):
            raise Refused(_("Only a quest or a story has a report. Choose one of those."))
        text = _("There is no game to report yet. One counts if it began here, with the notice that managers see it.")
        return Screen(title=title, text=text, delivery=Delivery.PRIVATE)
    answers = await reports.answers(db, guild, name, played[0].save.id, MAX_ANSWERS)
    versions = {it.world_hash: it.version for it in reversed(await maps.versions(db, guild, name))}
    in_use = {it.name: it for it in await maps.playable(db, guild, drafts=False)}.get(name)
    current = await contents.get(in_use.world_hash) if in_use else None
    zone = request.services.zone_called(request.zone_name)
    text, fields, sheet = await request.run(
        _summarise, played, answers, versions, current, zone, limits=Limits(long=True)
    )
    return Screen(
        title=title, text=text, fields=fields, download=Download("report.csv", sheet), delivery=Delivery.PRIVATE
    )


async def suggest(request: Request, typed: str) -> list[Suggestion]:
    """Return the quests and stories that have a report."""
    games = {game.about.name for game in request.catalog.games if is_reported(game)}
    added = [it for it in (await request.maps.uploaded()).values() if any(map(it.suits_game, games))]
    bundled = (name for name, suits in (await request.services.contents.bundled_suits()).items() if "quest" in suits)
    found = [Suggestion(label_of(it), it.name) for it in added if matches(it, typed)]
    return [*found, *among(bundled, typed)][:MAX_OPTIONS]


def _summarise(
    played: Sequence[Played],
    answers: Sequence[reports.ReportedAnswer],
    versions: Mapping[str, int],
    current: Any,
    zone: tzinfo,
) -> tuple[str, tuple[Field, ...], bytes]:
    """Return the card's text and fields, and the file."""
    attempts, game = attempts_of(played, answers, versions, current), played[-1].game
    is_story = game.about.literal
    one_attempt = game.has_one_attempt(current if isinstance(current, game.content_type) else played[-1].content)
    fields = summary.story_fields(attempts) if is_story else summary.quest_fields(attempts, one_attempt)
    text = sentences(
        ngettext(
            "{count} game, alone or together. The file has all that is cut short here.",
            "{count} games, alone or together. The file has all that is cut short here.",
            len(played),
        ),
        _("Each player counts by their first.") if one_attempt else _("Each player counts by their best."),
        "" if is_story or len(versions) < 2 else _("Answers and scores are marked by the current version."),
    )
    while len(sheet := spreadsheet(attempts, zone, is_marked=not is_story)) > MAX_FILE:
        attempts = attempts[len(attempts) // 4 + 1 :]
    return text, fields, sheet
