"""Answers `/privacy export` with all that is stored about a player, as JSON, in files that Discord will carry."""

from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any

import msgspec

from bot.engine import Refused, _, ngettext, sentences
from bot.engine.languages import ENGLISH, using
from bot.features.privacy.tables import privacy
from bot.features.privacy.tables.privacy import Record
from bot.host.request import Request
from bot.host.screen import Delivery, Download, Screen
from bot.host.session import GameUnavailable, load_session
from bot.storage.tables import saves
from bot.storage.tables.saves import DamagedSave, Status
from bot.timing.limits import Rate

PART_BYTES = 8 << 20  # of records, which leaves room for the rest within Discord's 10 MiB
EXPORTS = Rate("export", burst=5, seconds_each=60)
TIMEOUT = 60.0

_ABOUT = (
    "All that this bot stores about you, a list for each table. Times are seconds since 1970, and ids are strings. "
    "A game's state holds its dice and hazards, so it is left out while you could play on, and for daily games and "
    "races, which others share; `figures` has what you may see of it. States kept for undo are left out too. "
    "`files` has what stories saved for you, in base64. "
    "If you entered a daily game, a keyed hash of the day and your id is also kept, for up to four days. "
    "If a server has barred you, a hash of its id and yours is kept until it lifts the bar."
)
_IDS = ("id", "request", "current_save", "latest", "public_in")  # besides the columns that end in _id
_JSON_COLUMNS = ("state", "events", "debrief")


async def export(request: Request, part: int = 1) -> Screen:
    if not request.services.allows(EXPORTS, request.caller.id):
        raise Refused(
            _(
                "You can have {count} exports at once, and then one a minute. Try again in a minute.",
                count=EXPORTS.burst,
            )
        )
    with using(ENGLISH):  # programs read it
        tables, more, parts = await _gather(request, part)
    if parts < part:
        count = ngettext("Your export has {count} part.", "Your export has {count} parts.", parts)
        raise Refused(sentences(count, _("Leave that option out to get the first.")))
    heading = {"about": _ABOUT, "player_id": str(request.caller.id), "exported_at": request.now}
    content = msgspec.json.encode(heading | {"part": part, "more_parts": more} | tables)
    text = _("The file has all that is stored about you, but for the secrets of games that can still be played.")
    if more or part > 1:
        rest = _("For the next, use /privacy export part:{part}.", part=part + 1) if more else _("It is the last.")
        text = sentences(_("There is too much for one file, and this is part {part}.", part=part), rest)
    return Screen(
        title=_("Your data"),
        text=text if tables else _("Nothing is stored about you."),
        download=Download(f"lamplighter-export-{part}.json" if part > 1 else "lamplighter-export.json", content),
        delivery=Delivery.PRIVATE,
    )


async def _gather(request: Request, wanted: int) -> tuple[dict[str, list[msgspec.Raw]], bool, int]:
    """Return one part's records by table, whether another part follows, and the number of parts counted so far."""
    tables: dict[str, list[msgspec.Raw]] = defaultdict(list)
    part, size = 1, 0
    async with aclosing(_records(request)) as records:
        async for table, record in records:
            written = b"\n" + msgspec.json.encode({name: _exported(name, value) for name, value in record.items()})
            if size and size + len(written) > PART_BYTES:
                part, size = part + 1, 0
            if part > wanted:
                return tables, True, part
            size += len(written) + 1
            if part == wanted:
                tables[table].append(msgspec.Raw(written))
    return tables, False, part


async def _records(request: Request) -> AsyncGenerator[tuple[str, Record]]:
    db, player = request.db.long_reads, request.caller.id
    for table, records in (await privacy.simple_records(db, player)).items():
        for record in records:
            yield table, record
    own = await privacy.own_save_ids(db, player)
    for save_id in own:
        if save := await privacy.save_record(db, save_id):
            yield "saves", await _without_secrets(request, save)
    for save_id in sorted({*own, *await privacy.party_save_ids(db, player)}):
        async for turn in privacy.turn_records(db, save_id, player):
            yield "turns", turn
    async for file in privacy.file_records(db, player):
        yield "files", file


async def _without_secrets(request: Request, record: Record) -> Record:
    try:
        session = await load_session(request.services.contents, saves.from_row(tuple(record.values())))
        save, game, world = session.save, session.game, session.content
        figures = {field.name: field.value for field in game.stats(world, session.state)}
    except (DamagedSave, GameUnavailable, LookupError, ValueError):  # it may yet be repaired, and played on
        return record | {"state": None}
    over = save.status not in (Status.PLAYING, Status.QUIT) and not game.allows_undo(world)
    return record | {"figures": figures} | ({} if over and not (save.daily or save.party_id) else {"state": None})


def _exported(column: str, value: Any) -> Any:
    if value is None:
        return None
    if column in _IDS or column.endswith("_id"):
        return str(value)  # JavaScript would round the number
    if column in _JSON_COLUMNS:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(value)
    return value
