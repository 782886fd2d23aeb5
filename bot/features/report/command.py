"""Answers `/report`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import tzinfo

from bot.content.maps import MapChoice
from bot.engine import AnyGame, Content, Field, Refused, _, ngettext, sentences
from bot.features.library.manage import managed_guild
from bot.features.report import summary
from bot.features.report.recording import is_reported
from bot.features.report.tables import reports
from bot.host.request import Request
from bot.host.screen import Delivery, Download, Screen
from bot.host.session import GameUnavailable, decode_state
from bot.storage.tables import maps
from bot.storage.tables.saves import DamagedSave, Save
from bot.workers.jobs import Limits

MAX_GAMES, MAX_ANSWERS = 2000, 200  # the latest games, and the first answers in each
MAX_FILE = 8 << 20

_Played = tuple[int, str, Save, AnyGame, Content | None]  # after the player and their name


async def report(request: Request, words: str) -> Screen:
    """Show the report on a map, with a spreadsheet. A map that was removed keeps its report."""
    guild, db = managed_guild(request), request.db.long_reads
    name = await request.maps.stored_name(words)
    played: list[_Played] = [
        (player_id, player_name, save, game, await MapChoice.of(save).content(request.services.contents))
        for player_id, player_name, save in await reports.games(db, guild, name, MAX_GAMES)
        if (game := request.catalog.by_key.get((save.game, save.mode)))
    ]
    title = _("Report: {map}", map=name)
    if not played:
        await _require_reported(request, words)
        return Screen(title=title, text=_("Nobody has played it here yet."), delivery=Delivery.PRIVATE)
    answers = await reports.answers(db, guild, name, played[0][2].id, MAX_ANSWERS)
    versions = {it.world_hash: it.version for it in reversed(await maps.versions(db, guild, name))}
    zone = request.services.zone_called(request.zone_name)
    fields, sheet = await request.run(_summarise, played, answers, versions, zone, limits=Limits(long=True))
    games = ngettext(
        "{count} game, alone or together. The file has all that is cut short here.",
        "{count} games, alone or together. The file has all that is cut short here.",
        len(played),
    )
    return Screen(
        title=title,
        text=sentences(games, _("Each player counts by their best.")),
        fields=fields,
        download=Download("report.csv", sheet),
        delivery=Delivery.PRIVATE,
    )


async def _require_reported(request: Request, words: str) -> None:
    content = await request.services.contents.get((await request.maps.find(words)).world_hash)
    if not any(is_reported(game) and isinstance(content, game.content_type) for game in request.catalog.games):
        raise Refused(_("Only a quest has a report. Choose one of those."))


def _summarise(
    played: Sequence[_Played], answers: Sequence[reports.ReportedAnswer], versions: Mapping[str, int], zone: tzinfo
) -> tuple[tuple[Field, ...], bytes]:
    attempts = []
    for player_id, name, save, game, content in played:
        score, place, name = 0, "", name or _("The Party")
        with suppress(DamagedSave, GameUnavailable):
            state = decode_state(save.id, game, save.state, save.state_format)
            score, place = game.score(content, state), game.scene(content, state, name).title
        attempts.append(summary.Attempt(player_id, name, save, versions.get(save.world_hash), score, place))
    answers = summary.comparable(answers, attempts)
    fields = summary.card_fields(attempts, answers)
    while len(sheet := summary.spreadsheet(attempts, answers, zone)) > MAX_FILE:
        attempts = attempts[len(attempts) // 4 + 1 :]
    return fields, sheet
